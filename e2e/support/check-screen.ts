/** With FRESHET_SCREENSHOTS set to a folder, a check also saves a picture of the screen in each size and theme. */
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

export const { FRESHET_SCREENSHOTS } = process.env;
const THEMES = ['light', 'dark'] as const;
const WIDE = { width: 1920, height: 1080 };
/** The themes differ only in colour, so the second needs only these of axe's rules. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];
export const FLOATING = ':is([role=dialog], [role=menu]):not([aria-hidden=true])';

async function showTheme(page: Page, theme: (typeof THEMES)[number]) {
  // A colour that is caught halfway through a transition belongs to neither theme.
  await page.emulateMedia({ colorScheme: theme, reducedMotion: 'reduce' });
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

/** What axe finds serious or critical: by all of its rules and in the whole page, unless it is told otherwise. */
async function seriousViolations(page: Page, { rules, within }: { rules?: string[]; within?: string } = {}) {
  // Most of a check's time would go on loading axe again, and on the second page that it opens to merge frames.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
  const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ['violations'] });
  if (rules) axe.withRules(rules);
  if (within) axe.include(within);
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

/** Fails on anything that axe finds serious in either theme. */
export async function checkScreen(page: Page, name: string) {
  // What lies under a menu or a dialog is a screen of its own.
  const within = (await page.locator(FLOATING).isVisible()) ? FLOATING : undefined;
  await showTheme(page, 'dark');
  expect.soft(await seriousViolations(page, { rules: COLOUR_RULES, within }), `${name}, dark`).toEqual([]);
  await showTheme(page, 'light');
  expect.soft(await seriousViolations(page, { within }), `${name}, light`).toEqual([]);
  if (FRESHET_SCREENSHOTS) await savePictures(page, join(FRESHET_SCREENSHOTS, name.replace(/\W+/g, '-')));
}
