import { writeFileSync } from 'node:fs';
import { longestTask, report, scaled } from '../support/bench';
import { expectEditorText, suggestion } from '../support/editor';
import { expectOrigin } from '../support/grid';
import { FIRST_TWO_NODES, ordersCsv } from '../support/orders';
import { expect, test } from '../support/test';
import { openFile, run, seedProject, setEditorText, transformYaml } from '../support/workbench';

const LONG_TASK_MS = 50;
const KEY_DELAY_MS = 60;

test('completion with a 1M-row table open', async ({ page }, info) => {
  const path = info.outputPath('orders.csv');
  writeFileSync(path, ordersCsv(scaled(1_000_000)));
  await seedProject(page, { ...FIRST_TWO_NODES, 'data/orders.csv': { path } });
  await run(page);
  await openFile(page, 'seeknal/transforms/orders_cleaned.yml');
  await expectOrigin(page, 'stored');
  await setEditorText(page, transformYaml('orders_cleaned', 'FROM source.raw_orders o SELECT o.order_id').trimEnd());
  await expectOrigin(page, 'live');

  const ours = await longestTask(page, async () => {
    for (const [typed, label] of [
      [', o.rev', 'revenue'],
      [', cust', 'customer_id'],
      [', date_tr', 'date_trunc'],
    ] as const) {
      await page.keyboard.type(typed, { delay: KEY_DELAY_MS });
      await expect(suggestion(page, label)).toBeVisible();
      await page.keyboard.press('Tab');
    }
  });
  await expectEditorText(page, 'date_trunc');
  report({ name: 'Longest task while completing, 1M rows open', ours, target: LONG_TASK_MS });
});
