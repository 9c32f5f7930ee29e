import { defineConfig } from '@playwright/test';
import base from './playwright.config';
import { PAGE_URL, serveCommand } from './e2e/lake/lake';

// Apart from the other tests, because these need the programs of `npm run lake`.
export default defineConfig({
  ...base,
  timeout: 600_000,
  workers: 1,
  use: { ...base.use, baseURL: PAGE_URL },
  projects: [{ name: 'lake', testDir: 'e2e/lake', testMatch: '*.lake.ts' }],
  globalSetup: './e2e/lake/start.ts',
  webServer: {
    command: serveCommand,
    url: PAGE_URL,
    timeout: 120_000,
    reuseExistingServer: !!process.env.FRESHET_LAKE_PORT,
  },
});
