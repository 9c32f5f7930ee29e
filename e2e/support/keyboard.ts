import { expect, type Locator } from '@playwright/test';

/** Presses a key until the target has the focus, so a test does not depend on how many stops lie between. */
export async function reach(target: Locator, key = 'Tab') {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 40; presses += 1) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await target.page().keyboard.press(key);
  }
  await expect(target).toBeFocused();
}
