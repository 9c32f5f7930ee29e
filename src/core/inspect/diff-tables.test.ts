import fc from 'fast-check';
import { expect, it } from 'vitest';
import { testTables } from '../../testing/tables';
import { diffTables } from './diff-tables';

async function diffOf(before, after, choice) {
  const [session, ...tables] = await testTables(before, after);
  return diffTables(session, ...tables, choice);
}

it('matches rows on an id, and says which cells changed', async () => {
  const diff = await diffOf(
    `FROM (VALUES ('a', 1, 5), ('b', 2, NULL), ('c', 3, 7), ('n', NULL, 0)) v(name, order_id, qty)`,
    `FROM (VALUES ('n', NULL, 0), ('d', 4, 1), ('b', 2, 6), ('a', 1, 5)) v(name, order_id, qty)`,
  );

  expect(diff.key).toEqual(['order_id']);
  expect(diff.rows).toEqual({ before: 4, after: 4, added: 1, removed: 1, changed: 1 });
  expect(diff.columns.map((column) => column.changedRows)).toEqual([0, 0, 1]);
  expect(diff.sample).toEqual([
    { change: 'changed', before: ['b', '2', null], after: ['b', '2', '6'], differing: [2] },
    { change: 'added', after: ['d', '4', '1'], differing: [] },
    { change: 'removed', before: ['c', '3', '7'], differing: [] },
  ]);
});

it('matches an aggregate on its leading columns', async () => {
  const sql = (n) => `SELECT i // 2 AS day, i % 2 AS shop, i * ${n} AS total FROM range(4) r(i)`;

  expect(await diffOf(sql(1), sql(2))).toMatchObject({ key: ['day', 'shop'], rows: { changed: 3, added: 0 } });
});

it('does not take a column that the edit rewrites for the key', async () => {
  const sql = (n) => `SELECT i * ${n} AS amount, 'line ' || i AS line FROM range(4) r(i)`;

  expect(await diffOf(sql(1), sql(10))).toMatchObject({ key: ['line'], rows: { changed: 3, added: 0 } });
});

it('names added, removed and retyped columns, and does not count a wider type as a changed value', async () => {
  const diff = await diffOf(`SELECT 1 AS id, 2 AS n, 'x' AS old`, `SELECT 1 AS id, 2.00 AS n, 'y' AS new`);

  expect(diff.columns.map(({ name, change }) => [name, change])).toEqual([
    ['id', undefined],
    ['n', 'changed'],
    ['new', 'added'],
    ['old', 'removed'],
  ]);
  expect(diff.sample).toEqual([]);
});

it.each([
  ['INTERVAL 1 MONTH', 'INTERVAL 30 DAY'],
  ['[]::INTEGER[]', 'NULL::INTEGER[]'],
  [`''`, 'NULL::VARCHAR'],
  [`'007'`, '7'],
  ['9007199254740993', '9007199254740992::DOUBLE'],
  [`1::DECIMAL(38, 37)`, '100000000000000000000::HUGEINT'],
])('tells %s from %s', async (before, after) => {
  expect((await diffOf(`SELECT 1 AS id, ${before} AS v`, `SELECT 1 AS id, ${after} AS v`)).rows.changed).toBe(1);
});

it('counts only the extra rows when no column is shared', async () => {
  expect((await diffOf('FROM range(2) r(a)', 'FROM range(5) r(b)')).rows).toMatchObject({ added: 3, removed: 0 });
});

it('refuses a key that does not identify the rows, or is not a column', async () => {
  const twice = 'SELECT 1 AS id FROM range(2)';

  await expect(diffOf(twice, twice, { key: ['id'] })).rejects.toThrow('some rows have the same value');
  await expect(diffOf(twice, twice, { key: ['idd'] })).rejects.toThrow('"idd", which is not a column');
});

it('counts copies of a row when there is no key', async () => {
  const values = fc.array(fc.constantFrom('1', '2', 'NULL'), { maxLength: 8 });
  const sql = (list) => `SELECT unnest([${list}]::INTEGER[]) AS v`;
  const surplus = (a, b) =>
    b.reduce((rest, v) => (rest.includes(v) ? rest.toSpliced(rest.indexOf(v), 1) : rest), a).length;
  await fc.assert(
    fc.asyncProperty(values, values, async (before, after) => {
      const { rows } = await diffOf(sql(before), sql(after));
      expect(rows).toMatchObject({ added: surplus(after, before), removed: surplus(before, after), changed: 0 });
    }),
    { seed: 7, numRuns: 15 },
  );
});
