import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { read } from '../../testing/reading';

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}.parquet`, import.meta.url));

it('reads INT96 times of any year, as Spark and pyarrow write them', async () => {
  expect((await read(fixture('int96'), 'in.parquet')).rows).toEqual([
    ['9999-12-31 00:00:00', '[1]'],
    ['1500-01-01 00:00:00', '[]'],
    ['2026-01-01 01:01:01.000005', null],
    [null, '[2, 3]'],
  ]);
});

it('reads the UUID, INTERVAL and JSON columns that DuckDB writes', async () => {
  expect(await read(fixture('duckdb-types'), 'in.parquet')).toMatchObject({
    types: ['UUID', 'INTERVAL', 'VARCHAR'],
    rows: [['f0000000-0000-4000-8000-000000000001', '1 month 2 days 00:00:03.5', '{"a":1}']],
  });
});

it('refuses a damaged file by name, and reads the next one', async () => {
  const whole = fixture('duckdb-types');
  for (const damaged of [whole.subarray(0, 100), Buffer.from(whole).fill(255, 6, 40)]) {
    await expect(read(damaged, 'in.parquet')).rejects.toThrow(/^in.parquet:1: The Parquet file is damaged/);
  }
  expect((await read(whole, 'in.parquet')).rows).toHaveLength(1);
});
