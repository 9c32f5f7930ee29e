import { expect, type Page } from '@playwright/test';
import { preview } from './grid';
import { showTab } from './workbench';

export function slice(page: Page, key: string) {
  return preview(page).locator(`[data-slice="${key}"]`);
}

export async function expectSlices(page: Page, state: string, total: number) {
  await showTab(page, 'Preview');
  await expect(preview(page).locator(`[data-slice][data-state=${state}]`)).toHaveCount(total);
}
