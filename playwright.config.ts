import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/browsers.mjs';

const { FRESHET_TEST_PORT, FRESHET_TEST_SERVER, CI } = process.env;
const port = FRESHET_TEST_PORT ?? '4319';
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  forbidOnly: !!CI,
  reporter: 'list',
  timeout: 240_000,
  expect: { timeout: 45_000 },
  use: {
    baseURL,
    viewport: { width: 1280, height: 720 },
    actionTimeout: 45_000,
    screenshot: 'only-on-failure',
    // A test that is about working offline turns them back on.
    serviceWorkers: 'block',
    launchOptions: { executablePath: findChromium(), chromiumSandbox: false },
  },
  projects: [
    { name: 'e2e', testDir: 'e2e', testMatch: '*.spec.ts', testIgnore: '**/soak/**' },
    { name: 'soak', testDir: 'e2e/soak', testMatch: '*.spec.ts', timeout: 3_600_000 },
    { name: 'bench', testDir: 'e2e/bench', testMatch: '*.bench.ts', timeout: 1_200_000, workers: 1 },
  ],
  webServer: {
    // The built app, as users get it. The dev server needs no build, but has no Content-Security-Policy.
    command:
      FRESHET_TEST_SERVER === 'dev'
        ? `npx vite --port ${port} --strictPort`
        : FRESHET_TEST_SERVER === 'preview'
          ? `npx vite preview --port ${port} --strictPort`
          : `node dist/cli/freshet.js serve --port ${port}`,
    url: baseURL,
    reuseExistingServer: !!FRESHET_TEST_SERVER,
    timeout: 120_000,
  },
});
