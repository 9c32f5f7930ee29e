import { arrange } from './arrange';
import { childrenOf, lanesByRank, mean, nearestFree, zoomToFit } from './model';
import type { Layout, Shape, Size, Spot } from './model';

const SMALLEST_COMFORTABLE_ZOOM = 0.75;

/** Where each node was. A renamed node or an applied draft takes the place of the one that it was. */
function formerSpots(shapes: readonly Shape[], { spots }: Layout): Map<string, Spot> {
  const ids = new Set(shapes.map(({ id }) => id));
  const vacant = [...spots].flatMap(([id, spot]) => (ids.has(id) ? [] : [spot]));
  const isSwap = vacant.length === 1 && shapes.length === spots.size;
  const former = new Map<string, Spot>();
  for (const { id, file } of shapes) {
    const inherited = spots.has(id) ? -1 : vacant.findIndex((spot) => isSwap || spot.file === file);
    const spot = inherited < 0 ? spots.get(id) : vacant.splice(inherited, 1)[0];
    if (spot) former.set(id, { ...spot, file });
  }
  return former;
}

/** Whether an input comes later than its reader, which means a cycle. */
function hasCycle(shapes: readonly Shape[]): boolean {
  const order = new Map(shapes.map(({ id }, index) => [id, index]));
  return shapes.some(({ inputs }, index) => inputs.some((input) => (order.get(input) ?? -1) >= index));
}

/** Gaps add up as nodes come and go. They are closed only when that turns small print into print that can be read. */
function legible(layout: Layout, shapes: readonly Shape[], pane: Size): Layout {
  const zoom = zoomToFit(layout, pane);
  if (zoom >= SMALLEST_COMFORTABLE_ZOOM) return layout;
  const fresh = arrange(shapes, pane);
  return zoomToFit(fresh, pane) >= Math.max(SMALLEST_COMFORTABLE_ZOOM, zoom * 1.2) ? fresh : layout;
}

/**
 * The layout after an edit. A node moves only when a new input would otherwise come after it, and a new node takes
 * the free place that is nearest to its neighbours.
 */
export function adjust(shapes: readonly Shape[], before: Layout | undefined, pane: Size): Layout {
  const former = before ? formerSpots(shapes, before) : new Map<string, Spot>();
  if (!before || former.size * 2 < shapes.length) return arrange(shapes, pane);

  const children = childrenOf(shapes);
  const isFrozen = hasCycle(shapes);
  const ranks = new Map<string, number>();
  const spots = new Map<string, Spot>();
  for (const { id, inputs } of shapes) {
    const was = former.get(id);
    const earliest = Math.max(-1, ...inputs.map((input) => ranks.get(input) ?? -1)) + 1;
    const stays = was && (isFrozen || was.rank >= earliest);
    ranks.set(id, stays ? was.rank : earliest);
    if (stays) spots.set(id, was);
  }

  const taken = lanesByRank(spots.values());
  for (const { id, file, inputs } of shapes) {
    if (spots.has(id)) continue;
    const rank = ranks.get(id) ?? 0;
    const lanes = taken[rank] ?? [];
    const neighbours = [...inputs, ...(children.get(id) ?? [])].flatMap((other) => spots.get(other)?.lane ?? []);
    const lane = nearestFree(lanes, mean(neighbours) ?? former.get(id)?.lane ?? mean(lanes) ?? 0, 1);
    taken[rank] = [...lanes, lane].sort((a, b) => a - b);
    spots.set(id, { rank, lane, file });
  }
  const adjusted = { direction: before.direction, spots };
  return spots.size === before.spots.size ? adjusted : legible(adjusted, shapes, pane);
}
