import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { version } from 'pyodide/package.json';
import { expect, it, onTestFinished } from 'vitest';
import { LOCK } from '../../testing/wheels';
import { serveMirror } from './mirror-route';
import { diskWheels } from './node';
import { fetchWheels, packagesFor, PYODIDE_VERSION, withDependencies } from './wheels';

const CONTENT = 'not really a zip';
const WHEEL = {
  name: 'tiny',
  version: '1.0',
  file_name: 'tiny-1.0.whl',
  sha256: createHash('sha256').update(CONTENT).digest('hex'),
  imports: [],
  depends: [],
};

function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-wheels-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, WHEEL.file_name);
  writeFileSync(file, CONTENT);
  const log: string[] = [];
  async function load(mirror = folder) {
    const supply = diskWheels({ FRESHET_PYODIDE_MIRROR: mirror, XDG_CACHE_HOME: folder });
    const files = await fetchWheels([WHEEL], supply, {
      signal: undefined,
      log: (text) => log.push(text),
      progress() {},
    });
    return Buffer.from(files[WHEEL.file_name]).toString();
  }
  return { folder, file, log, load, kept: join(folder, 'freshet', `pyodide-${version}`, WHEEL.file_name) };
}

it('takes wheels for the Pyodide that ships, with all that they depend on', () => {
  expect(PYODIDE_VERSION).toBe(version);
  const wheels = withDependencies(LOCK, packagesFor(LOCK, ['pandas', 'json', 'hashlib', 'constructor']));
  expect(wheels.map(({ name }) => name)).toEqual(['pandas', 'numpy', 'python-dateutil', 'pytz', 'six']);
});

it('says what it fetches, and needs no mirror the second time', async () => {
  const { folder, file, log, load } = setUp();
  expect(await load()).toBe(CONTENT);
  rmSync(file);
  expect(await load()).toBe(CONTENT);
  expect(log).toEqual([`Fetching tiny 1.0 from ${folder}, to keep for offline use.`]);
});

it('refuses a wheel with the wrong hash, and replaces a kept one that has changed', async () => {
  const { file, load, kept } = setUp();
  await load();
  writeFileSync(kept, 'damaged');
  expect(await load()).toBe(CONTENT);
  expect(readFileSync(kept, 'utf8')).toBe(CONTENT);

  rmSync(kept);
  writeFileSync(file, 'another file');
  await expect(load()).rejects.toThrow('does not have the hash');
});

it('reads a mirror at a URL, and names the file and the address when it cannot', async () => {
  const { folder, file, load, kept } = setUp();
  const server = createServer(
    (request, response) =>
      serveMirror(request, response, { FRESHET_PYODIDE_MIRROR: folder }) || response.writeHead(400).end(),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/pyodide`;

  expect(await load(url)).toBe(CONTENT);
  expect((await fetch(`${url}/..%2Ftiny-1.0.whl`)).status).toBe(400);
  for (const path of [file, kept]) rmSync(path);
  await expect(load(url)).rejects.toThrow(`tiny-1.0.whl cannot be read from ${url}/ (HTTP 404)`);
});
