import { useViewportStore } from '@xyflow/react';
import { CARD, type Point } from './layout/model';

/** With fewer nodes than this, all are drawn in full wherever the view is. */
export const LARGE_GRAPH = 60;
const LEGIBLE_ZOOM = 0.35;

/** Every node and edge of a large graph is in the page, but only those that can be read are filled in. */
export function useDetail({ x, y }: Point, isLarge: boolean): 'full' | 'out of view' | 'too small' {
  return useViewportStore(({ transform: [left, top, zoom], width, height }) => {
    if (!isLarge) return 'full';
    if (zoom < LEGIBLE_ZOOM) return 'too small';
    const [screenX, screenY] = [x * zoom + left, y * zoom + top];
    const isInView =
      screenX > -CARD.width * zoom && screenX < width && screenY > -CARD.height * zoom && screenY < height;
    return isInView ? 'full' : 'out of view';
  });
}
