import { expect, it } from 'vitest';
import { calendarOf, cellsOfLine } from './calendar';

const at = (text) => Date.parse(`${text}Z`);
const NOW = new Date('2026-10-20T12:00Z');

function calendar(grain, slices, covered = [{ from: null, to: null }]) {
  const options = { timeColumn: 'at', grain, lookback: { amount: 1, unit: 'day' }, uniqueKey: [] };
  return calendarOf(options, { result: { slices }, history: { timeColumn: 'at', grain, covered } }, NOW);
}

const slice = (key, newest, more = {}) => ({ key, rows: 2, spans: { at: [at(newest), at(newest)] }, ...more });

it('tells loaded, empty, doubted and never loaded days apart, and marks the window up to the watermark', () => {
  const slices = [
    slice('2026-10-02', '2026-10-02T00:00', { doubt: 'outdated' }),
    slice('2026-10-04', '2026-10-04T09:00'),
  ];
  const days = calendar('day', slices, [{ from: at('2026-10-02T00:00'), to: at('2026-10-05T00:00') }]);
  const cells = cellsOfLine(days, days.lines[0]).slice(0, 5);

  expect(cells.map(({ state }) => state)).toEqual(['never', 'outdated', 'empty', 'loaded', 'never']);
  expect(cells.filter((cell) => cell.inWindow).map(({ key }) => key)).toEqual(['2026-10-03', '2026-10-04']);
  expect(cells.find((cell) => cell.holdsWatermark).key).toBe('2026-10-04');
});

it('does not call a day empty before it has come', () => {
  const days = calendar('day', [slice('2026-10-02', '2026-10-02T00:00')]);

  expect(
    cellsOfLine(days, days.lines[0])
      .slice(19, 21)
      .map(({ state }) => state),
  ).toEqual(['empty', 'never']);
});

it('fills short gaps between lines, and skips the years up to a stray date', () => {
  const keys = ['1900-01-01', '2026-07-01', '2026-09-30', '9999-12-31'];
  const { lines } = calendar(
    'day',
    keys.map((key) => slice(key, `${key}T00:00`)),
  );

  expect(lines.map((line) => new Date(line).toISOString().slice(0, 7))).toEqual([
    '1900-01',
    '2026-07',
    '2026-08',
    '2026-09',
    '9999-12',
  ]);
});

it.each([
  ['hour', '2024-02-10 06', 24],
  ['day', '2024-02-10', 29],
  ['month', '2024-02', 12],
])('lays out a line by the %s', (grain, key, length) => {
  const slices = calendar(grain, [slice(key, '2024-02-10T06:30')]);
  const cells = cellsOfLine(slices, slices.lines[0]);

  expect(cells).toHaveLength(length);
  expect(cells.filter(({ rows }) => rows > 0).map((cell) => cell.key)).toEqual([key]);
});
