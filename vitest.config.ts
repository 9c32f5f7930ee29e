import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Test files share a process, so the engine starts once for each core and not once for each file.
    isolate: false,
  },
});
