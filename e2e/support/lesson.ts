/** What a learner does beside a lesson. */
import { expect, type Page } from '@playwright/test';
import { node } from './workbench';

export function lesson(page: Page) {
  return page.getByRole('region', { name: 'Lesson', exact: true });
}

export function goals(page: Page) {
  return lesson(page).getByRole('list', { name: 'Goals' });
}

export function press(page: Page, name: string) {
  return lesson(page).getByRole('button', { name, exact: true }).click();
}

export async function expectStep(page: Page, title: string | RegExp) {
  await expect(lesson(page).getByRole('heading', { level: 2 })).toHaveText(title);
  await expect(goals(page)).toHaveAttribute('aria-busy', 'false', { timeout: 200_000 });
}

export function expectPassed(page: Page) {
  return expect(lesson(page).getByText('Step passed')).toBeVisible({ timeout: 200_000 });
}

export async function goOnTo(page: Page, title: string | RegExp) {
  await expectPassed(page);
  await press(page, 'Next step');
  await expectStep(page, title);
}

export async function predict(page: Page, ids: string[]) {
  await expect(lesson(page).getByRole('button', { name: /^Predict/ })).toBeVisible();
  for (const id of ids) await node(page, id).click();
  await press(page, ids.length > 0 ? 'Predict these' : 'Predict none');
}

/** The text of one of the lesson's code blocks. */
export async function codeBlock(page: Page, index = 0) {
  return (await lesson(page).locator('pre').nth(index).textContent())!;
}

function expectIdle(page: Page) {
  return expect(goals(page)).toHaveAttribute('aria-busy', 'false', { timeout: 200_000 });
}

/** Presses the play button of one of the lesson's commands. */
export async function play(page: Page, index = 0) {
  await lesson(page).getByRole('button', { name: 'Enter in the console' }).nth(index).click();
  await expectIdle(page);
}

export async function simulate(page: Page, move: string) {
  await press(page, move);
  await expectIdle(page);
}

export function expectFigures(page: Page, figures: [table: string, fullLoad: string, gap: string]) {
  return expect(page.getByRole('region', { name: 'Simulator' }).getByRole('definition')).toHaveText(figures);
}

export async function chapterMenu(page: Page, item: string) {
  await press(page, 'Chapter menu');
  await page.getByRole('menuitem', { name: item }).click();
}

export async function applySolution(page: Page) {
  await press(page, 'Solution');
  await page.getByRole('button', { name: 'Apply the solution' }).click();
  await expectPassed(page);
}

/** Downloads the project's zip, and gives its path. */
export async function downloadZip(page: Page) {
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: /^Project:/ }).click();
  await page.getByRole('menuitem', { name: 'Share or export' }).click();
  await page.getByRole('button', { name: 'Download zip' }).click();
  const path = await (await downloading).path();
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  return path;
}

function editor(page: Page) {
  return page.getByRole('region', { name: 'Editor' });
}

/** The text of the open file, by selecting all of it and copying. */
export async function editorText(page: Page, file: string) {
  await expect(editor(page)).toContainText(file);
  await editor(page)
    .locator('.monaco-editor')
    .first()
    .click({ position: { x: 50, y: 30 } });
  await page.keyboard.press('ControlOrMeta+A');
  const text = await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    document.activeElement!.dispatchEvent(
      new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }),
    );
    return clipboardData.getData('text/plain');
  });
  await page.keyboard.press('ControlOrMeta+Home');
  return text;
}
