import { expect, it } from 'vitest';
import { testTables } from '../../testing/tables';
import { chartData, fitChart, suggestChart } from './chart';

async function chartOf(sql, change = {}) {
  const [session, table] = await testTables(sql);
  const spec = fitChart(table.columns, { ...suggestChart(table.columns), ...change });
  return { spec, ...(await chartData(session, table, spec)) };
}

it('draws daily revenue as a line', async () => {
  const chart = await chartOf(
    `SELECT DATE '2026-01-02' - i::INTEGER AS day, 1 AS orders, 2.5 + i AS revenue FROM range(2) r(i)`,
  );

  expect(chart.spec).toMatchObject({ mark: 'line', x: 'day', y: 'revenue' });
  expect(chart.points).toEqual([
    { x: new Date('2026-01-01'), y: 3.5 },
    { x: new Date('2026-01-02'), y: 2.5 },
  ]);
});

it('groups many times into a coarser unit, and says which', async () => {
  const chart = await chartOf(`SELECT TIMESTAMP '2026-01-01' + to_minutes(i) AS sold_at FROM range(1200) r(i)`);

  expect(chart.xLabel).toBe('sold_at, by hour');
  expect(chart.points.map(({ y }) => y)).toEqual(Array(20).fill(60));
});

it('draws categories as bars, largest first, and says what it leaves out', async () => {
  const chart = await chartOf(`SELECT i AS shop_id, 'shop ' || i AS x, i AS y FROM range(40) r(i)`);

  expect(chart.points[0]).toEqual({ x: 'shop 39', y: 39 });
  expect(chart.note).toBe('Showing the largest 30 of 40 values.');
});

it('gives rare series one colour, and keeps their rows', async () => {
  const chart = await chartOf(`SELECT 'all' AS x, 's' || i AS series FROM range(10) r(i)`, { series: 'series' });

  expect(chart.points).toHaveLength(9);
  expect(chart.points).toContainEqual({ x: 'all', y: 2, series: '(others)' });
});

it('draws two measures as a scatter and one as a histogram', async () => {
  expect((await chartOf('SELECT i AS a, i AS b FROM range(3000) r(i)')).note).toBe(
    'Showing an even sample of 1,000 of 3,000 rows.',
  );
  expect((await chartOf('SELECT i AS a FROM range(60) r(i)')).points[1]).toEqual({ x: '≥ 2 and < 4', y: 2 });
});
