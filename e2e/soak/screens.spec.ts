import type { Page } from '@playwright/test';
import { checkScreen, FLOATING, FRESHET_SCREENSHOTS } from '../support/check-screen';
import { TOURS } from '../support/screens';
import { expect, test } from '../support/test';

/** Closes whatever floats over the workbench. */
async function clearAway(page: Page) {
  const floating = page.locator(FLOATING);
  if (await floating.isVisible()) await page.keyboard.press('Escape');
  await expect(floating).toBeHidden();
  await page
    .getByRole('button', { name: 'Dismiss' })
    .evaluateAll((buttons: HTMLElement[]) => buttons.forEach((button) => button.click()));
}

test.use({ contextOptions: { reducedMotion: 'reduce' } });

for (const [tour, screens] of Object.entries(TOURS)) {
  test(`the screens of ${tour} are accessible in both themes`, async ({ page }) => {
    if (FRESHET_SCREENSHOTS) test.slow();
    for (const [name, reach] of Object.entries(screens)) {
      await test.step(name, async () => {
        const sign = await reach(page);
        const tab = sign.page();
        await expect(sign).toBeVisible();
        await checkScreen(tab, name);
        // Resizing for the pictures closes a hover.
        if (!FRESHET_SCREENSHOTS) await expect(sign).toBeVisible();
        await clearAway(tab);
      });
    }
  });
}
