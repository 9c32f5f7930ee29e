import { expect, it } from 'vitest';
import { LakeTables } from './lake-tables';

const VERSION_1 = '{"version":1,"namespace":"web","table":"visits","snapshot":"9007199254740993"}';

function open(pointer: string) {
  const tables = new LakeTables({ catalog: 'lake' }, undefined, { readSegment: async () => new Blob([pointer]) });
  return tables.open({ id: 'lake01', rows: 1, size: pointer.length, columns: [] });
}

it('follows a version 1 pointer to its table and snapshot', async () => {
  expect((await open(VERSION_1)).sql).toBe('(SELECT * FROM "lake"."web"."visits" FOR VERSION AS OF 9007199254740993)');
});

it('refuses a pointer from a newer version', async () => {
  await expect(open(VERSION_1.replace('"version":1', '"version":2'))).rejects.toThrow('newer version');
});
