import type { Page } from '@playwright/test';
import { longestTask, report } from '../support/bench';
import { manyNodes } from '../support/many-nodes';
import { expect, test } from '../support/test';
import { seedProject } from '../support/workbench';

const NODES = 500;
const LONGEST_TASK_MS = 50;

/** Drags the view to and fro, a frame at a time. */
async function pan(page: Page) {
  const pane = (await page.locator('.react-flow__pane').boundingBox())!;
  const view = page.locator('.react-flow__viewport');
  const before = await view.getAttribute('style');
  await page.mouse.move(pane.x + 20, pane.y + 20);
  await page.mouse.down();
  for (let frame = 0; frame < 60; frame += 1) {
    const reach = Math.abs(Math.sin(frame / 10));
    await page.mouse.move(pane.x + 20 + reach * (pane.width - 40), pane.y + 20 + reach * (pane.height - 40));
  }
  await page.mouse.up();
  await expect(view).not.toHaveAttribute('style', before!);
}

test('panning a large graph', async ({ page }) => {
  await seedProject(page, manyNodes(NODES));
  await expect(page.locator('[data-node]')).toHaveCount(NODES);
  await page.waitForLoadState('networkidle');
  const whole = await longestTask(page, () => pan(page));
  report({ name: `Longest task while panning ${NODES} nodes, all in view`, ours: whole, target: LONGEST_TASK_MS });

  await page.getByRole('button', { name: 'Fit the graph' }).click();
  await page.locator('.react-flow__pane').hover();
  while ((await page.locator('[data-node]:not([data-plain])').count()) === 0) await page.mouse.wheel(0, -200);
  const close = await longestTask(page, () => pan(page));
  report({ name: `Longest task while panning ${NODES} nodes, close up`, ours: close, target: LONGEST_TASK_MS });
});
