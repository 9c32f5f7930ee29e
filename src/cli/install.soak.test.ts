import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { execute, projectFolder } from '../testing/cli';
import { source, transform } from '../testing/project';

const scratch = projectFolder({
  'data/a.csv': 'n\n1\n2\n',
  ...source('a'),
  ...transform('total', 'SELECT sum(n) FROM a'),
});
afterAll(() => rmSync(scratch, { recursive: true }));

async function npm(cwd: string, ...args: string[]) {
  const { ok, stderr } = await execute(cwd, 'npm', args);
  expect(ok, stderr.slice(-3000)).toBe(true);
}

async function expectToWork(program: string) {
  expect((await execute(scratch, program, ['run', '--all'])).stdout).toMatch('2 ran');
  const server = spawn(program, ['serve', '--port', '0', '--json']);
  try {
    const { url } = JSON.parse(String(await once(server.stdout, 'data')));
    const [script] = /assets\/[^"]+\.js/.exec(await (await fetch(url)).text())!;
    expect((await fetch(url + script)).status).toBe(200);
  } finally {
    server.kill();
  }
}

it('runs and serves when installed from a packed file', async () => {
  await npm('.', 'pack', '--ignore-scripts', '--pack-destination', scratch);
  const packed = readdirSync(scratch).find((name) => name.endsWith('.tgz'))!;
  await npm(scratch, 'install', '--prefix', 'packed', '--omit=optional', `./${packed}`);
  await expectToWork(join(scratch, 'packed/node_modules/.bin/freshet'));
});

it('runs and serves when installed from a git URL', async () => {
  await npm(
    scratch,
    'install',
    '-g',
    '--install-links',
    '--prefix',
    join(scratch, 'cloned'),
    `git+${pathToFileURL(resolve('.'))}`,
  );
  await expectToWork(join(scratch, 'cloned/bin/freshet'));
});
