/** Reading grids and the preview pane. */
import { expect, type Locator, type Page } from '@playwright/test';

export function preview(page: Page) {
  return page.locator('[data-preview]');
}

export function grid(page: Page) {
  return preview(page).getByRole('grid');
}

/** The rows that are drawn, which are those in sight and a few more. NULL is null. */
export function drawnRows(of: Locator) {
  return of
    .locator('[role=rowgroup] [role=row]')
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.querySelectorAll<HTMLElement>('[role=gridcell]')].map((cell) =>
          cell.dataset.null ? null : cell.textContent,
        ),
      ),
    );
}

export async function expectRows(of: Locator, rows: (string | null)[][]) {
  await expect.poll(() => drawnRows(of)).toEqual(rows);
}

export async function expectRowCount(of: Locator, rows: number) {
  await expect(of).toHaveAttribute('aria-rowcount', String(rows + 1));
}

/** Waits until the preview says that its rows are `stored`, `live` and so on. */
export async function expectOrigin(page: Page, origin: 'stored' | 'computed' | 'live' | 'old') {
  await expect(preview(page).locator('[data-origin]')).toHaveAttribute('data-origin', origin);
}

export async function showView(page: Page, name: string) {
  await preview(page).getByRole('radio', { name }).click();
}

export async function openColumnMenu(page: Page, column: string) {
  await grid(page)
    .getByRole('button', { name: `Menu of ${column}`, exact: true })
    .click();
  return page.getByRole('dialog', { name: `Column ${column}` });
}
