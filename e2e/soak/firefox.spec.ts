import { expect, firefox, test } from '@playwright/test';
import { findFirefox } from '../../scripts/browsers.mjs';
import { expectOrigin, expectRows, grid } from '../support/grid';
import { addFiles, enter, expectStatuses, node, run } from '../support/workbench';

test('the main job works in Firefox: add a file, write a transform, run, look, and reload', async ({ baseURL }) => {
  // The system's own Firefox, driven over WebDriver BiDi.
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath: findFirefox() });
  const page = await browser.newPage({ baseURL, viewport: { width: 1280, height: 720 }, serviceWorkers: 'allow' });
  page.setDefaultTimeout(60_000);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto('./');
  await expect(page.locator('[data-node][data-status=fresh]')).toHaveCount(5);

  await addFiles(page, { 'swifts.csv': 'tower,nests\neast,12\nwest,30\n' });
  await expectStatuses(page, { 'source.swifts': 'stale' });
  await enter(page, 'draft transform busy');
  await page.locator('.monaco-editor .view-lines', { hasText: 'busy' }).click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.type('{kind: transform, name: busy, sql: FROM swifts WHERE nests > 20');
  await expect(await enter(page, 'apply draft_transform_busy.yml')).toContainText('Added transform.busy');
  await run(page);
  await expectStatuses(page, { 'transform.busy': 'fresh' });

  await page.reload();
  await expectStatuses(page, { 'source.swifts': 'fresh', 'transform.busy': 'fresh' });
  await node(page, 'transform.busy').click();
  await expectOrigin(page, 'stored');
  await expectRows(grid(page), [['west', '30']]);
  expect(errors).toEqual([]);
  await browser.close();
});
