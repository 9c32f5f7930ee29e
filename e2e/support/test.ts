import { test as base, expect, type BrowserContext } from '@playwright/test';

export { expect };

export interface Guard {
  /** Lets through console errors and warnings of violated policy that match. */
  allowError(pattern: RegExp): void;
  /** Lets the page reach a server that the test has started. */
  allowOrigin(origin: string): void;
  /** Watches a context that the test has made for itself. */
  watch(context: BrowserContext): void;
}

/** Every test fails on a console error, an uncaught exception, or a request to another origin. */
export const test = base.extend<{ guard: Guard }>({
  guard: [
    async ({ context, baseURL }, use) => {
      const errors: string[] = [];
      const requested = new Set<string>();
      const allowedErrors: RegExp[] = [];
      const allowedOrigins = [new URL(baseURL!).origin, 'null'];

      function watch(watched: BrowserContext) {
        watched.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
        watched.on('weberror', (event) => errors.push(event.error().stack || String(event.error())));
        watched.on('request', (request) => requested.add(request.url()));
      }

      watch(context);
      await use({
        allowError: (pattern) => allowedErrors.push(pattern),
        allowOrigin: (origin) => allowedOrigins.push(new URL(origin).origin),
        watch,
      });
      expect(
        errors.filter((error) => !allowedErrors.some((pattern) => pattern.test(error))),
        'console errors',
      ).toEqual([]);
      expect(
        [...requested].filter((url) => !allowedOrigins.includes(new URL(url).origin)),
        'outside requests',
      ).toEqual([]);
    },
    { auto: true },
  ],
});
