// Takes the README's picture from the built app. Usage: npm run screenshot
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from '@playwright/test';
import { findChromium } from './browsers.mjs';

const server = spawn(process.execPath, ['dist/cli/freshet.js', 'serve', '--port', '0', '--json']);
const announced = once(server.stdout, 'data');
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const { url } = JSON.parse(String(await announced));
  const page = await browser.newPage({ viewport: { width: 1512, height: 900 }, serviceWorkers: 'block' });
  await page.goto(url);
  await page.locator('[data-node="transform.priced_orders"][data-status=fresh]').click();
  await page.getByRole('button', { name: 'Hide this welcome' }).click();
  await page.mouse.move(0, 0);
  await page.locator('.monaco-editor .view-lines', { hasText: 'priced_orders' }).waitFor();
  // The columns' profiles are the last thing to arrive.
  await page.locator('[role=columnheader]').last().getByText('distinct').waitFor();
  await page.screenshot({ path: 'docs/screenshot.png' });
} finally {
  await browser.close();
  server.kill();
}
