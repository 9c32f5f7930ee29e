/** Nodes stand in ranks, each after its inputs. Ranks follow one another down the pane, or across it. */

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Direction = 'down' | 'right';

/** What the layout needs of a node. They come in running order, which only a cycle breaks. */
export interface Shape {
  id: string;
  file: string;
  inputs: readonly string[];
}

export interface Spot {
  rank: number;
  /** Its centre along the rank, in steps of one node and one gap. */
  lane: number;
  file: string;
}

export interface Layout {
  direction: Direction;
  spots: ReadonlyMap<string, Spot>;
}

export const CARD: Size = { width: 204, height: 50 };

const STEPS: Record<Direction, { rank: number; lane: number }> = {
  down: { rank: CARD.height + 36, lane: CARD.width + 24 },
  right: { rank: CARD.width + 64, lane: CARD.height + 26 },
};

export function centreOf(direction: Direction, { rank, lane }: Omit<Spot, 'file'>): Point {
  const [along, across] = [Math.round(rank * STEPS[direction].rank), Math.round(lane * STEPS[direction].lane)];
  return direction === 'down' ? { x: across, y: along } : { x: along, y: across };
}

export function cornerOf(direction: Direction, spot: Spot): Point {
  const { x, y } = centreOf(direction, spot);
  return { x: x - CARD.width / 2, y: y - CARD.height / 2 };
}

export function boundsOf({ direction, spots }: Layout): Point & Size {
  const corners = spots.size > 0 ? [...spots.values()].map((spot) => cornerOf(direction, spot)) : [{ x: 0, y: 0 }];
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + CARD.width, height: Math.max(...ys) - y + CARD.height };
}

/** The zoom at which all of the layout shows in a pane. */
export function zoomToFit(layout: Layout, pane: Size): number {
  const { width, height } = boundsOf(layout);
  const margin = 32;
  return Math.max(0.001, Math.min(1, (pane.width - margin) / width, (pane.height - margin) / height));
}

/** The lanes that are taken in each rank, in order. */
export function lanesByRank(spots: Iterable<Spot>): number[][] {
  const ranks: number[][] = [];
  for (const { rank, lane } of spots) (ranks[rank] ??= []).push(lane);
  ranks.forEach((lanes) => lanes.sort((a, b) => a - b));
  return ranks;
}

/** The lane nearest to `wanted` that is at least `room` away from each taken one. */
export function nearestFree(taken: readonly number[], wanted: number, room: number): number {
  const clashes = (lane: number, other: number): boolean => Math.abs(lane - other) < room - 1e-6;
  const after = taken.reduce((lane, other) => (clashes(lane, other) ? other + room : lane), wanted);
  const before = taken.reduceRight((lane, other) => (clashes(lane, other) ? other - room : lane), wanted);
  return after - wanted <= wanted - before + 1e-6 ? after : before;
}

export function mean(values: readonly number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : undefined;
}

export function childrenOf(shapes: readonly Shape[]): Map<string, string[]> {
  const children = new Map(shapes.map(({ id }): [string, string[]] => [id, []]));
  for (const { id, inputs } of shapes) for (const input of inputs) children.get(input)?.push(id);
  return children;
}
