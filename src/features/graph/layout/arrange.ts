/** Lays a graph out afresh, in time that grows only with its edges, so that 2,000 nodes need no worker. */
import { childrenOf, mean, zoomToFit, type Layout, type Shape, type Size, type Spot } from './model';

const SWEEPS = 3;

/** Each node one rank after its last input. A node with no inputs moves up to its first reader. */
function rank(shapes: readonly Shape[], children: ReadonlyMap<string, string[]>): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  const rankOf = (id: string): number => spots.get(id)?.rank ?? -1;
  for (const { id, file, inputs } of shapes)
    spots.set(id, { file, rank: Math.max(-1, ...inputs.map(rankOf)) + 1, lane: 0 });
  for (const [id, spot] of spots) {
    const readers = children.get(id) ?? [];
    if (spot.rank === 0 && readers.length > 0) spot.rank = Math.max(0, Math.min(...readers.map(rankOf)) - 1);
  }
  return spots;
}

/** Depth first, along edges either way, so that nodes which are joined start out side by side. */
function walk(inputs: ReadonlyMap<string, readonly string[]>, children: ReadonlyMap<string, string[]>): Set<string> {
  const seen = new Set<string>();
  const waiting = [...inputs.keys()].reverse();
  for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
    if (seen.has(id)) continue;
    seen.add(id);
    waiting.push(...[...(inputs.get(id) ?? []), ...(children.get(id) ?? [])].reverse());
  }
  return seen;
}

/** Moves a rank's nodes as near to the lanes that they want as they can be without touching. */
function pack(wishes: { spot: Spot; wanted: number }[]): void {
  const blocks: { spots: Spot[]; first: number }[] = [];
  for (const { spot, wanted } of wishes.toSorted((a, b) => a.wanted - b.wanted || a.spot.lane - b.spot.lane)) {
    let block = { spots: [spot], first: wanted };
    for (let last = blocks.at(-1); last && last.first + last.spots.length > block.first; last = blocks.at(-1)) {
      const [before, after] = [last.spots.length, block.spots.length];
      last.first = (last.first * before + (block.first - before) * after) / (before + after);
      last.spots.push(...block.spots);
      block = last;
      blocks.pop();
    }
    blocks.push(block);
  }
  for (const { spots, first } of blocks) spots.forEach((spot, index) => (spot.lane = first + index));
}

export function arrange(shapes: readonly Shape[], pane: Size): Layout {
  const children = childrenOf(shapes);
  const inputs = new Map(shapes.map((shape) => [shape.id, shape.inputs]));
  const spots = rank(shapes, children);
  const ranks: [string, Spot][][] = [];
  for (const id of walk(inputs, children)) {
    const spot = spots.get(id);
    if (spot) (ranks[spot.rank] ??= []).push([id, spot]);
  }
  const filled = ranks.filter(Boolean);

  const sweep = (order: typeof ranks, neighbours: ReadonlyMap<string, readonly string[]>): void => {
    const lanesAround = (id: string): number[] => (neighbours.get(id) ?? []).flatMap((n) => spots.get(n)?.lane ?? []);
    for (const members of order)
      pack(members.map(([id, spot]) => ({ spot, wanted: mean(lanesAround(id)) ?? spot.lane })));
  };
  sweep(filled, inputs);
  for (let round = 0; round < SWEEPS; round += 1) {
    sweep(filled.toReversed(), children);
    sweep(filled, inputs);
  }

  const [down, right]: [Layout, Layout] = [
    { direction: 'down', spots },
    { direction: 'right', spots },
  ];
  const gain = zoomToFit(right, pane) - zoomToFit(down, pane);
  // Where both fit, the pane's shape says which way there is room to grow.
  return gain > 0 || (gain === 0 && pane.width > pane.height * 2.5) ? right : down;
}
