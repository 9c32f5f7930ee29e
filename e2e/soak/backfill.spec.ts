import { expectSlices, slice } from '../support/calendar';
import { checkScreen } from '../support/check-screen';
import { preview, showView } from '../support/grid';
import { expect, test } from '../support/test';
import { node, run, seedProject, setEditorText, transformYaml } from '../support/workbench';

test('a long backfill shows its progress, and resumes after the tab is reloaded', async ({ page }) => {
  const sales = (extra: number) =>
    transformYaml(
      'sales',
      `SELECT sold_on, i + ${extra} AS amount FROM transform.events`,
      'incremental: {time_column: sold_on}\n',
    );
  await seedProject(page, {
    'seeknal/transforms/events.yml': transformYaml(
      'events',
      `SELECT i, DATE '2024-01-01' + (i // 700)::INTEGER AS sold_on FROM range(700 * 366) r(i)`,
    ),
    'seeknal/transforms/sales.yml': sales(0),
  });
  await run(page);
  await node(page, 'transform.sales').click();
  await showView(page, 'Calendar');
  await setEditorText(page, sales(1));
  await expect(node(page, 'transform.sales')).toHaveAttribute('data-status', 'stale');
  await run(page);
  await slice(page, '2024-01-01').click();
  await slice(page, '2024-12-31').click({ modifiers: ['Shift'] });

  // From inside the page, so that it comes straight after the first batch however slow the test is.
  const reloaded = page.waitForEvent('load', { timeout: 120_000 });
  await preview(page).evaluate((pane) => {
    const observer = new MutationObserver(
      () => /[1-9]\d* of 366 days stored/.test(pane.textContent) && location.reload(),
    );
    observer.observe(pane, { subtree: true, childList: true, characterData: true });
  });
  await preview(page).getByRole('button', { name: 'Backfill 366 days' }).click();
  await reloaded;

  await node(page, 'transform.sales').click();
  await showView(page, 'Calendar');
  await expect(preview(page)).toContainText(/was interrupted\. Still to load: 2024-\d\d-01 to 2024-12-31/);
  await expect(slice(page, '2024-01-15')).toHaveAttribute('data-state', 'loaded');
  await expect(slice(page, '2024-12-15')).toHaveAttribute('data-state', 'outdated');
  await checkScreen(page, 'interrupted backfill');
  await preview(page).getByRole('button', { name: 'Resume' }).click();
  await expect(preview(page).getByRole('button', { name: 'Verify' })).toBeEnabled({ timeout: 600_000 });
  await expectSlices(page, 'loaded', 366);
  await expect(preview(page)).not.toContainText('interrupted');
});
