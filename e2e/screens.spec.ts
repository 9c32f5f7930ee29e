/** With FRESHET_SCREENSHOTS set to a folder, this also saves a picture of each screen in each size and theme. */
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { TOURS } from './support/screens';
import { expect, test } from './support/test';
import { seriousViolations } from './support/workbench';

const { FRESHET_SCREENSHOTS } = process.env;
const THEMES = ['light', 'dark'] as const;
const WIDE = { width: 1920, height: 1080 };
/** The themes differ only in colour, so the second needs only these of axe's rules. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];
const FLOATING = ':is([role=dialog], [role=menu]):not([aria-hidden=true])';

async function showTheme(page: Page, theme: (typeof THEMES)[number]) {
  await page.emulateMedia({ colorScheme: theme });
  await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
}

async function savePictures(page: Page, stem: string) {
  const usual = page.viewportSize()!;
  for (const size of [usual, WIDE]) {
    await page.setViewportSize(size);
    for (const theme of THEMES.toReversed()) {
      await showTheme(page, theme);
      await page.screenshot({ path: `${stem}.${size.width}.${theme}.png` });
    }
  }
  await page.setViewportSize(usual);
}

/** Closes whatever floats over the workbench. */
async function clearAway(page: Page) {
  const floating = page.locator(FLOATING);
  if (await floating.isVisible()) await page.keyboard.press('Escape');
  await expect(floating).toBeHidden();
  await page
    .getByRole('button', { name: 'Dismiss' })
    .evaluateAll((buttons: HTMLElement[]) => buttons.forEach((button) => button.click()));
}

// A colour that is caught halfway through a transition belongs to neither theme.
test.use({ contextOptions: { reducedMotion: 'reduce' } });

for (const [tour, screens] of Object.entries(TOURS)) {
  test(`the screens of ${tour} are accessible in both themes`, async ({ page }) => {
    if (FRESHET_SCREENSHOTS) test.slow();
    for (const [name, reach] of Object.entries(screens)) {
      await test.step(name, async () => {
        const sign = await reach(page);
        const tab = sign.page();
        await expect(sign).toBeVisible();
        // What lies under a menu or a dialog is a screen of its own.
        const within = (await tab.locator(FLOATING).isVisible()) ? FLOATING : undefined;
        await showTheme(tab, 'dark');
        expect.soft(await seriousViolations(tab, { rules: COLOUR_RULES, within }), `${name}, dark`).toEqual([]);
        await showTheme(tab, 'light');
        expect.soft(await seriousViolations(tab, { within }), `${name}, light`).toEqual([]);
        await expect(sign).toBeVisible();
        if (FRESHET_SCREENSHOTS) await savePictures(tab, join(FRESHET_SCREENSHOTS, name.replace(/\W+/g, '-')));
        await clearAway(tab);
      });
    }
  });
}
