import { writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
// Playwright needs a build of Firefox of its own. Puppeteer drives the one that people have.
import { launch, type Browser } from 'puppeteer-core';
import { findFirefox } from '../../scripts/browsers.mjs';

let browser: Browser;
test.beforeAll(async () => void (browser = await launch({ browser: 'firefox', executablePath: findFirefox() })));
test.afterAll(() => browser.close());

test('the main job works in Firefox: add a file, write a transform, run, look, and reload', async ({
  baseURL,
}, info) => {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  const click = (selector: string) => page.locator(selector).click();
  const nodeIs = (id: string, status: string) => page.waitForSelector(`[data-node="${id}"][data-status=${status}]`);
  const textsOf = (selector: string) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
  async function enter(line: string) {
    await click('[role=tab]::-p-text(Console)');
    await click('[aria-label="Command or SQL"]');
    await page.keyboard.type(`${line}\n`);
  }

  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(baseURL!);
  await nodeIs('transform.sales_by_category', 'fresh');

  writeFileSync(info.outputPath('swifts.csv'), 'tower,nests\neast,12\nwest,30\n');
  await (await page.$('input[type=file]'))!.uploadFile(info.outputPath('swifts.csv'));
  await nodeIs('source.swifts', 'stale');

  await enter('draft transform busy');
  await expect.poll(() => textsOf('.view-lines')).toEqual([expect.stringContaining('busy')]);
  await click('.view-lines');
  await page.keyboard.down('Control');
  await page.keyboard.press('a');
  await page.keyboard.up('Control');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('{kind: transform, name: busy, sql: FROM swifts WHERE nests > 20}');
  await enter('apply draft_transform_busy.yml');
  await nodeIs('transform.busy', 'stale');
  await enter('run');
  await nodeIs('transform.busy', 'fresh');

  await page.reload();
  await nodeIs('transform.busy', 'fresh');
  await click('[data-node="transform.busy"]');
  await expect.poll(() => textsOf('[data-preview] [role=gridcell]')).toEqual(['west', '30']);
  expect(errors).toEqual([]);
});
