import fc from 'fast-check';
import { expect, it } from 'vitest';
import { adjust } from './adjust';
import { arrange } from './arrange';

const PANE = { width: 600, height: 400 };
const ROOMY = { width: 20_000, height: 20_000 };
const shape = (id, ...inputs) => ({ id, file: `${id}.yml`, inputs });
const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 2, maxLength: 40, size: 'max' })
  .map((picks) => picks.map((own, n) => shape(`n${n}`, ...(n ? own.map((pick) => `n${pick % n}`) : []))));

function expectSound(shapes, { spots }) {
  const all = shapes.map(({ id }) => spots.get(id));
  const touching = all.filter((a) =>
    all.some((b) => a !== b && a.rank === b.rank && Math.abs(a.lane - b.lane) < 0.999),
  );
  const backwards = shapes.filter(({ id, inputs }) => inputs.some((i) => spots.get(i).rank >= spots.get(id).rank));
  expect([...touching, ...backwards]).toEqual([]);
}

it('puts each node after its inputs and clear of the others, and moves none when one is added or removed', () => {
  const property = fc.property(graphs, (shapes) => {
    const fewer = shapes.slice(0, -1);
    const before = arrange(fewer, ROOMY);
    const after = adjust(shapes, before, ROOMY);
    expectSound(fewer, before);
    expectSound(shapes, after);
    expect(adjust(fewer, after, ROOMY)).toEqual(before);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('moves only the reader and its descendants when an edge needs it', () => {
  const before = arrange([shape('a'), shape('b', 'a'), shape('c', 'a'), shape('d', 'c')], PANE);
  const shapes = [shape('a'), shape('b', 'a'), shape('c', 'a', 'b'), shape('d', 'c')];
  const after = adjust(shapes, before, PANE);
  expectSound(shapes, after);
  for (const id of 'ab') expect(after.spots.get(id)).toEqual(before.spots.get(id));
});

it('holds still while a file is broken, a cycle is typed or a node is renamed', () => {
  const before = arrange([shape('a'), shape('b', 'a'), shape('c', 'a'), shape('d', 'b')], PANE);
  expect(adjust([shape('a'), shape('b'), shape('c', 'a'), shape('d', 'b')], before, PANE)).toEqual(before);
  expect(adjust([shape('a'), shape('c', 'a'), shape('d', 'b'), shape('b', 'd')], before, PANE)).toEqual(before);
  const renamed = adjust([shape('a'), shape('b', 'a'), shape('z', 'a'), shape('d', 'b')], before, PANE);
  expect(renamed.spots.get('z')).toEqual({ ...before.spots.get('c'), file: 'z.yml' });
});

it('runs the way that shows the nodes largest', () => {
  const chain = [shape('a'), shape('b', 'a'), shape('c', 'b'), shape('d', 'c')];
  expect(arrange(chain, PANE).direction).toBe('down');
  expect(arrange(chain, { width: 1200, height: 200 }).direction).toBe('right');
});

it('closes the gaps that removed nodes leave, once the rest would be too small to read', () => {
  const before = arrange([shape('a'), shape('b'), shape('c'), shape('d')], ROOMY);
  const lanes = [...adjust([shape('a'), shape('d')], before, PANE).spots.values()].map(({ lane }) => lane);
  expect(Math.abs(lanes[0] - lanes[1])).toBe(1);
});
