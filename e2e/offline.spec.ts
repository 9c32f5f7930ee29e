import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { checkScreen } from './support/check-screen';
import { expectEditorText } from './support/editor';
import { expectRows, grid } from './support/grid';
import { expect, test } from './support/test';
import { addFiles, expectStatuses, node, run } from './support/workbench';

const SUB_PATH = '/tools/freshet/';
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** A static host that has the app under a sub-path, and forbids the browser's own cache. */
async function startHost() {
  const host = { url: '', release: '1', requested: [] as string[], stop() {} };
  const server = createServer(async ({ url = '' }, response) => {
    host.requested.push(url);
    const path = url.slice(SUB_PATH.length) || 'index.html';
    let body: Buffer | string | undefined = url.startsWith(SUB_PATH)
      ? await readFile(join('dist/app', path)).catch(() => undefined)
      : undefined;
    if (path === 'service-worker.js') body = String(body).replace('"id":"', `$&${host.release}`);
    if (path === 'index.html') body = String(body).replace('<html', `$& data-release="${host.release}"`);
    response
      .writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(path)] ?? '', 'Cache-Control': 'no-store' })
      .end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;
  host.stop = () => server.close().closeAllConnections();
  return host;
}

test.use({ serviceWorkers: 'allow' });

test('from a sub-path, the app installs, updates only when asked, and works with its host gone', async ({
  page,
  guard,
}) => {
  const host = await startHost();
  guard.allowOrigin(host.url);
  const html = page.locator('html');
  try {
    await page.goto(host.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller, undefined, { timeout: 120_000 });

    await test.step('the browser finds it installable, and nothing of Python was fetched', async () => {
      const devtools = await page.context().newCDPSession(page);
      const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
      // A test's browser is always in incognito.
      expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
      expect(host.requested.filter((url) => !url.startsWith(SUB_PATH) || /pyodide/.test(url))).toEqual([]);
    });

    await test.step('a new release waits, even over a reload, and fetches only what changed', async () => {
      host.release = '2';
      host.requested.length = 0;
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await expect(page.getByText('A new version is ready')).toBeVisible();
      await checkScreen(page, 'new version');
      await page.reload();
      await expect(html).toHaveAttribute('data-release', '1');
      await page.getByRole('button', { name: 'Update now' }).click();
      await expect(html).toHaveAttribute('data-release', '2');
      expect(host.requested.filter((url) => url.includes('/assets/'))).toEqual([]);
    });
  } finally {
    host.stop();
  }

  await test.step('offline, a new file is read, run and edited', async () => {
    await page.reload();
    await addFiles(page, { 'towns.jsonl': '{"town": "Oslo"}\n' });
    await expect(node(page, 'source.towns')).toBeVisible();
    await run(page);
    await expectStatuses(page, { 'source.towns': 'fresh' });
    await expectRows(grid(page), [['Oslo']]);
    await expectEditorText(page, 'name: towns');
  });
});
