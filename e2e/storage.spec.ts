import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import type * as database from './support/database.page';
import { expectOrigin, expectRows, grid, preview } from './support/grid';
import { openHarness } from './support/harness';
import { expect, test } from './support/test';
import {
  addFiles,
  enter,
  expectStatuses,
  node,
  openFile,
  run,
  runButton,
  seedProject,
  setEditorText,
  sourceYaml,
  transformYaml,
  treeItem,
} from './support/workbench';

declare const harness: typeof database;

const TOTAL = 'seeknal/total.yml';
const total = (expression: string) => transformYaml('total', `SELECT ${expression} AS n FROM source_counts`);
const PROJECT = {
  'data/counts.csv': 'n\n1\n2\n',
  'seeknal/counts.yml': sourceYaml('counts'),
  [TOTAL]: total('sum(n)'),
};

const openDatabase = (page: Page) => openHarness(page, new URL('support/database.page.ts', import.meta.url));
const editor = (page: Page) => page.getByRole('region', { name: 'Editor' });
const following = (page: Page) => page.getByText('open for editing in another tab');

async function expectStoredTotal(page: Page, value: string) {
  await enter(page, 'FROM transform_total');
  await expectRows(page.getByRole('grid', { name: 'Console rows' }), [[value]]);
}

test('one tab writes, and another follows it and can take over', async ({ page: first, context }) => {
  await seedProject(first, PROJECT);
  const second = await context.newPage();
  await second.goto('./');

  await test.step('the second tab follows edits and results, and cannot write', async () => {
    await expect(following(second)).toBeVisible();
    await expect(runButton(second)).toBeDisabled();
    await expect(await enter(second, 'run')).toContainText('being edited in another tab');
    await expect(await enter(second, 'draft transform x')).toContainText('being edited in another tab');
    await openFile(first, TOTAL);
    await setEditorText(first, total('sum(n) * 10'));
    await run(first);
    await expectStatuses(second, { 'transform.total': 'fresh' });
    await expectStoredTotal(second, '30');
  });

  await test.step('taking over turns them around', async () => {
    await second.getByRole('button', { name: 'Edit here' }).click();
    await expect(following(first)).toBeVisible();
    await expect(following(second)).toBeHidden();
    await openFile(second, TOTAL);
    await setEditorText(second, total('sum(n) * 100'));
    await expect(editor(first)).toContainText('sum(n) * 100');
  });

  await test.step('when the writer closes, the other goes on from its last edit', async () => {
    await second.close();
    await expect(following(first)).toBeHidden();
    await run(first);
    await expectStoredTotal(first, '300');
  });

  await test.step('text that is still on its way to storage survives a reload', async () => {
    // As a slow disk does, this keeps every later write waiting.
    await first.evaluate(async () => {
      const opening = indexedDB.open('freshet');
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const writers = opening.result.transaction('writers', 'readwrite').objectStore('writers');
      const hold = () => void (writers.count().onsuccess = hold);
      hold();
    });
    await setEditorText(first, total('sum(n) * 7'));
    await first.reload();
    await expect(editor(first)).toContainText('sum(n) * 7');
  });
});

test('a full quota and a crashed engine are each explained and recovered from', async ({ page, context, baseURL }) => {
  const devtools = await context.newCDPSession(page);
  const setQuota = (quotaSize?: number) =>
    devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL!).origin, quotaSize });
  const noRoom = page
    .getByRole('region', { name: 'Notifications' })
    .getByRole('alert')
    .filter({ hasText: 'no storage left' });
  await setQuota(700_000);
  await seedProject(page, { ...PROJECT, 'notes.txt': '' });
  await run(page);

  await test.step('a file that does not fit is not added', async () => {
    await addFiles(page, { 'large.csv': randomBytes(1_000_000).toString('base64') });
    await expect(noRoom).toBeVisible();
    await expect(treeItem(page, 'data/large.csv')).toBeHidden();
    await expect(node(page, 'source.large')).toBeHidden();
    await noRoom.getByRole('button', { name: 'Dismiss' }).click();
  });

  await test.step('a result that does not fit leaves the last one', async () => {
    await openFile(page, TOTAL);
    await setEditorText(page, transformYaml('total', 'SELECT hash(range) AS n FROM range(500000)'));
    await run(page);
    await expect(noRoom).toBeVisible();
    await expectStatuses(page, { 'transform.total': 'stale' });
    await expectStoredTotal(page, '3');
  });

  await test.step('text that does not fit is kept until it does', async () => {
    const unsaved = page.getByText('Your latest edits are not saved');
    await openFile(page, 'notes.txt');
    await setEditorText(
      page,
      randomBytes(700_000)
        .toString('base64')
        .replace(/.{100}/g, '$&\n'),
    );
    await expect(unsaved).toBeVisible();
    await page.getByRole('button', { name: 'Storage…' }).click();
    await expect(page.getByRole('dialog', { name: 'Storage' })).toContainText(/may evict.*test[\d.]+ \w+\d+ kB/);
    await page.keyboard.press('Escape');
    await setEditorText(page, 'A shorter note');
    await expect(unsaved).toBeHidden();
    await setQuota();
  });

  await test.step('a crash fails the run, and the next run starts a new engine', async () => {
    await openFile(page, TOTAL);
    await setEditorText(page, transformYaml('total', 'SELECT sum(hash(range)) AS n FROM range(1000000000000)'));
    await runButton(page).click();
    await expectStatuses(page, { 'transform.total': 'running' });
    for (const worker of page.workers().filter((each) => each.url().startsWith('blob:'))) {
      await worker.evaluate(() => reportError(new WebAssembly.RuntimeError('unreachable'))).catch(() => {});
    }
    await expect(page.getByRole('alert').filter({ hasText: 'The engine stopped unexpectedly' }).first()).toBeVisible();
    await setEditorText(page, total('sum(n) + 1'));
    await run(page);
    await expectStoredTotal(page, '4');
  });
});

test('a damaged result says so, and is rebuilt in one click', async ({ page }) => {
  await seedProject(page, PROJECT);
  await node(page, 'transform.total').click();
  await run(page);

  for (const how of ['overwritten', 'cut short'] as const) {
    await test.step(`a result file that is ${how} is rebuilt`, async () => {
      await openDatabase(page);
      await page.evaluate((damage) => harness.damageResults(damage), how);
      await page.goto('./');
      await expect(preview(page)).toContainText('damaged');
      await preview(page).getByRole('button', { name: 'Rebuild' }).click();
      await expectOrigin(page, 'stored');
      await expectRows(grid(page), [['3']]);
    });
  }
});

test('opens the projects and results of database version 1', async ({ page }) => {
  await openDatabase(page);
  const dump = gunzipSync(readFileSync('e2e/fixtures/indexeddb-v1.json.gz')).toString();
  await page.evaluate((json) => harness.restore(json), dump);
  await page.goto('./');

  await expectStoredTotal(page, '3');
  await openFile(page, 'data/counts.csv');
  await expect(editor(page).locator('.view-line')).toHaveText(['n', '1', '2', '']);
});

test('refuses a database from a newer version, and leaves it untouched', async ({ page }) => {
  await openDatabase(page);
  await page.evaluate(
    (json) => harness.restore(json),
    JSON.stringify({ version: 1000, stores: { future: [['a', 1]] } }),
  );
  await page.goto('./');

  await expect(page.getByText('saved by a newer version of Freshet')).toBeVisible();
  await openDatabase(page);
  expect(await page.evaluate(() => harness.describe())).toEqual({ version: 1000, counts: { future: 1 } });
});
