import { CARD, centreOf, lanesByRank, nearestFree } from './model';
import type { Direction, Layout, Point, Shape, Spot } from './model';

export interface Route {
  from: string;
  to: string;
  /** An SVG path, which ends in an arrowhead. */
  path: string;
  label: Point;
}

/** Past this many ranks an edge goes straight, since weaving it would cost more than it shows. */
const LONGEST_WOVEN = 12;

/** Where an edge enters (-1) or leaves (1) the rank at this lane. */
function portOf(direction: Direction, spot: Omit<Spot, 'file'>, side: 1 | -1): Point {
  const { x, y } = centreOf(direction, spot);
  return direction === 'down' ? { x, y: y + (side * CARD.height) / 2 } : { x: x + (side * CARD.width) / 2, y };
}

function curve(direction: Direction, a: Point, b: Point): string {
  const bend = Math.max(12, Math.abs(direction === 'down' ? b.y - a.y : b.x - a.x) * 0.6);
  const [dx, dy] = direction === 'down' ? [0, Math.round(bend)] : [Math.round(bend), 0];
  return `C${a.x + dx} ${a.y + dy} ${b.x - dx} ${b.y - dy} ${b.x} ${b.y}`;
}

function routeEdge(direction: Direction, from: Spot, to: Spot, taken: number[][]): Pick<Route, 'path' | 'label'> {
  let at = portOf(direction, from, 1);
  let path = `M${at.x} ${at.y}`;
  let label: Point | undefined;
  const span = to.rank - from.rank;
  for (let step = 1, { lane } = from; step < span && span <= LONGEST_WOVEN; step += 1) {
    const rank = from.rank + step;
    const lanes = taken[rank] ?? [];
    const wanted = step === 1 ? (lane + to.lane) / 2 : lane;
    // Clear of the nodes if that is no great detour, or else through the gap between two.
    const clear = nearestFree(lanes, wanted, 0.65);
    lane = Math.abs(clear - wanted) < 1.2 ? clear : nearestFree(lanes, wanted, 0.5);
    const [entry, exit] = [portOf(direction, { rank, lane }, -1), portOf(direction, { rank, lane }, 1)];
    path += `${curve(direction, at, entry)}L${exit.x} ${exit.y}`;
    if (lane === clear) label ??= centreOf(direction, { rank, lane });
    at = exit;
  }
  const tip = portOf(direction, to, -1);
  const end = direction === 'down' ? { x: tip.x, y: tip.y - 5 } : { x: tip.x - 5, y: tip.y };
  const arrowhead = direction === 'down' ? 'v4m-3.5 -4l3.5 4l3.5 -4' : 'h4m-4 -3.5l4 3.5l-4 3.5';
  return {
    path: path + curve(direction, at, end) + arrowhead,
    label: label ?? { x: (at.x + end.x) / 2, y: (at.y + end.y) / 2 },
  };
}

/** An edge for each input, which passes between the nodes of the ranks that it skips. */
export function route(shapes: readonly Shape[], { direction, spots }: Layout): Route[] {
  const taken = lanesByRank(spots.values());
  return shapes.flatMap(({ id, inputs }) =>
    [...new Set(inputs)].flatMap((input) => {
      const [from, to] = [spots.get(input), spots.get(id)];
      return from && to ? [{ from: input, to: id, ...routeEdge(direction, from, to, taken) }] : [];
    }),
  );
}
