import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { freshet, projectFolder, writeFiles } from '../testing/cli';
import { transform } from '../testing/project';

it('fails only the node that exhausts the wasm engine, and keeps its last good rows', async () => {
  const folder = projectFolder(transform('large', 'SELECT 1 AS n'));
  await freshet(folder, 'run');
  writeFiles(folder, {
    ...transform('large', "SELECT repeat('x', 4000) || range AS n FROM range(10000000)"),
    ...transform('other', 'SELECT 2 AS n'),
  });

  expect(await freshet(folder, 'run')).toMatchObject({
    ok: false,
    errors: [expect.stringContaining('ran out of memory')],
  });
  const { rows } = await freshet(folder, 'query', 'SELECT large.n, other.n FROM large, other');
  expect(rows).toEqual([['1', '2']]);
  rmSync(folder, { recursive: true });
});
