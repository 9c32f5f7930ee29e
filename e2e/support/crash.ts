/** Ends a tab as a crash would, at a chosen moment or in the middle of a write. */
import type { BrowserContext, Page } from '@playwright/test';

declare global {
  interface Window {
    /** The records put in IndexedDB so far, and the one after which the page hangs. */
    writes: { made: number; last?: number };
  }
}

const HUNG = 'hung in a write';

export async function countWrites(context: BrowserContext) {
  await context.addInitScript((message) => {
    window.writes = { made: 0 };
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...args) {
      const request = put.apply(this, args);
      window.writes.made += 1;
      if (window.writes.made !== window.writes.last) return request;
      console.log(message);
      for (;;);
    };
  }, HUNG);
}

export function writesMade(page: Page) {
  return page.evaluate(() => window.writes.made);
}

/** Makes the page hang with its `n`th write from now still uncommitted. `hung` resolves when it does. */
export async function hangAtWrite(page: Page, n: number) {
  await page.evaluate((ahead) => (window.writes.last = window.writes.made + ahead), n);
  const hung = new Promise<void>((resolve) => page.on('console', (line) => line.text() === HUNG && resolve()));
  return { hung };
}

/** Gives the function that kills the tab, since a page that hangs cannot be attached to. */
export async function killerOf(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  return async () => {
    const crashed = page.waitForEvent('crash');
    devtools.send('Page.crash').catch(() => {});
    await crashed;
    await page.close();
  };
}
