import { expect, it } from 'vitest';
import { testTables } from '../../testing/tables';
import { countRows } from '../sql/count';
import { profileColumn } from './column-profile';
import { describeFilter } from './filter';
import { ALL_ROWS, filtered } from './view';

async function profileOf(expression, rows = 200) {
  const [session, table] = await testTables(`SELECT ${expression} AS v FROM range(${rows}) r(i)`);
  const profile = await profileColumn(session, table, table.columns[0]);
  const bars = profile.bars.map(({ filter, rows }) => [describeFilter(filter), rows]);
  return { session, table, profile, bars };
}

it('counts nulls and distinct values, and lists the commonest text first', async () => {
  const { profile, bars } = await profileOf(`CASE WHEN i < 2 THEN NULL WHEN i < 5 THEN '' ELSE 'x' END`, 10);

  expect(profile).toMatchObject({ rows: 10, nulls: 2, distinct: 2 });
  expect(bars).toEqual([
    ['v = x', 5],
    ['v = ""', 3],
  ]);
});

it('cuts numbers at round places and dates at the start of a month', async () => {
  const numbers = await profileOf('i');
  expect(numbers.profile.range).toEqual(['0', '199']);
  expect(numbers.bars.slice(0, 2)).toEqual([
    ['v < 20', 20],
    ['v ≥ 20 and < 40', 20],
  ]);

  const dates = await profileOf(`DATE '2026-01-01' + i::INTEGER`, 365);
  expect(dates.bars[1]).toEqual(['v ≥ 2026-02-01 and < 2026-03-01', 28]);
});

it.each([
  'i / 1000',
  '(i / 7)::FLOAT',
  `CASE i WHEN 0 THEN 'nan'::DOUBLE WHEN 1 THEN '-inf'::DOUBLE WHEN 2 THEN NULL ELSE i * 1e305 END`,
  '9223372036854775807 - i',
  'i::HUGEINT * 100000000000000000000000000000000000',
  '(i - 100)::TINYINT',
  '(i / 100000000)::DECIMAL(38, 30)',
  '(i * 1e25)::DECIMAL(38, 10)',
  `CASE WHEN i = 0 THEN 'infinity'::DATE ELSE DATE '0900-01-01' + (i * 4000)::INTEGER END`,
  `TIMESTAMP '2026-01-01' + to_minutes(i)`,
  `(TIMESTAMP '2026-01-01' + to_hours(i))::TIMESTAMPTZ`,
  `(TIMESTAMP '2026-01-01' + to_microseconds(i))::TIMESTAMP_NS`,
  `{a: i % 3, b: ['x, y']}`,
  'i % 2 = 0',
  'NULL::INTEGER',
])('puts each value of %s in one bar, whose filter keeps just those rows', async (expression) => {
  const { session, table, profile } = await profileOf(expression);

  expect(profile.bars.reduce((sum, bar) => sum + bar.rows, profile.nulls)).toBe(200);
  for (const { filter, rows } of profile.bars) {
    expect(await countRows(session, filtered(table, { ...ALL_ROWS, filters: [filter] }))).toBe(rows);
  }
});
