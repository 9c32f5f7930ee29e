import { defineConfig } from 'vitest/config';

const SOAK = 'src/**/*.soak.test.ts';

export default defineConfig({
  test: {
    hookTimeout: 120_000,
    // Test files share a process, so the engine starts once for each core and not once for each file.
    isolate: false,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'], exclude: [SOAK], testTimeout: 180_000 } },
      { extends: true, test: { name: 'soak', include: [SOAK], testTimeout: 1_800_000 } },
    ],
  },
});
