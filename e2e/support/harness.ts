import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { build, type Rolldown } from 'vite';

const HTML = '<!doctype html><link rel="icon" href="data:,"><input type="file" multiple>';
const bundles = new Map<string, Promise<string>>();

async function bundle(entry: string) {
  const [built] = (await build({
    configFile: false,
    logLevel: 'error',
    build: { write: false, minify: false, lib: { entry, formats: ['iife'], name: 'harness' } },
  })) as Rolldown.RolldownOutput[];
  return built!.output[0].code;
}

/** Opens an empty page on the app's origin, with a file input, and a module's exports as the global `harness`. */
export async function openHarness(page: Page, module: URL) {
  const entry = fileURLToPath(module);
  if (!bundles.has(entry)) bundles.set(entry, bundle(entry));
  await page.route('**/harness', (route) => route.fulfill({ contentType: 'text/html', body: HTML }));
  await page.goto('harness');
  await page.unroute('**/harness');
  await page.addScriptTag({ content: await bundles.get(entry) });
}
