import { useViewportStore } from '@xyflow/react';
import { useDeferredValue } from 'react';
import { CARD, type Point } from './layout/model';

/** With fewer nodes than this, all are drawn in full wherever the view is. */
export const LARGE_GRAPH = 60;
const LEGIBLE_ZOOM = 0.35;

/** Every node and edge of a large graph is in the page, but only those that can be read are filled in. */
export function useIsLegible({ x, y }: Point, isLarge: boolean): boolean {
  const isLegible = useViewportStore(({ transform: [left, top, zoom], width, height }) => {
    const [screenX, screenY] = [x * zoom + left, y * zoom + top];
    const isAcross = screenX > -CARD.width * zoom && screenX < width;
    const isDown = screenY > -CARD.height * zoom && screenY < height;
    return !isLarge || (zoom >= LEGIBLE_ZOOM && isAcross && isDown);
  });
  // Filling in a row of cards is then done in slices, between the frames of a pan.
  return useDeferredValue(isLegible);
}
