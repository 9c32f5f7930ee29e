import type { Page } from '@playwright/test';
import { drawnRows, expectOrigin, expectRowCount, expectRows, grid } from './support/grid';
import { dailySql, FIRST_TWO_NODES, HEADER, MERGED_SQL } from './support/orders';
import { expect, test } from './support/test';
import {
  addFiles,
  enter,
  expectStatuses,
  node,
  openFile,
  run,
  seedProject,
  setEditorText,
  showTab,
  sourceYaml,
  transformYaml,
} from './support/workbench';

const ORDERS = `${HEADER}A01,C1,2026-01-15 07:40:00,completed,120.00,2
A02,C2,2026-01-15 12:15:00,completed,64.50,1
A03,,2026-01-16 09:30:00,completed,210.00,4
A04,C1,2026-01-16 15:05:00,pending,0.00,1
A05,C3,2026-01-17 10:45:00,completed,-15.00,2
A06,C4,2026-01-17 18:20:00, Completed ,80.25,1
A07,C5,2026-01-18 08:55:00,completed,340.00,-1
A08,C2,2026-01-18 16:10:00,completed,39.75,3
A09,C6,2026-01-19 07:05:00,completed,180.50,4
A01,C1,2026-01-19 13:25:00,completed,120.00,2
`;
const LATER_ORDERS = `A10,C7,2026-01-20 11:00:00,completed,150.25,3
A11,C1,2026-01-20 17:30:00,completed,70.00,2
A12,C8,2026-01-21 08:10:00,pending,0.00,1
`;
const UPDATES = `${HEADER}A04,C1,2026-01-16 15:05:00,completed,58.00,1
A05,C3,2026-01-17 10:45:00,completed,22.50,2
A13,C9,2026-01-22 10:20:00,completed,275.00,5
A14,C10,2026-01-22 14:40:00,completed,48.50,1
`;

const inputs = (...ids: string[]) => `inputs:\n${ids.map((id) => `  - ref: ${id}\n`).join('')}`;
const daily = (input: string, more?: string) => transformYaml('daily_revenue', dailySql(input, more), inputs(input));
const consoleRows = (page: Page) => page.getByRole('grid', { name: 'Console rows' });

async function expectNodeRows(page: Page, id: string, rows: number) {
  await showTab(page, 'Preview');
  await node(page, id).click();
  await expectOrigin(page, 'stored');
  await expectRowCount(grid(page), rows);
}

async function draftAndApply(page: Page, kind: string, name: string, text: string, previewed: number) {
  const file = `draft_${kind}_${name}.yml`;
  await enter(page, `seeknal draft ${kind} ${name}`);
  await expectStatuses(page, { [`draft.${kind}.${name}`]: 'draft' });
  await setEditorText(page, text);
  await enter(page, `seeknal dry-run ${file}`);
  await expectRowCount(consoleRows(page), previewed);
  await enter(page, `seeknal apply ${file}`);
  await expectStatuses(page, { [`${kind}.${name}`]: 'stale' });
}

async function expectLastRun(page: Page, summary: string, ran: string[]) {
  await showTab(page, 'Run log');
  const newest = page.getByRole('region', { name: 'Runs' }).getByRole('article').first();
  await expect(newest).toContainText(summary);
  await expect(newest.getByRole('listitem')).toContainText(ran);
  await expect(newest.getByRole('listitem')).toHaveCount(ran.length);
}

test('grows an orders pipeline from two nodes to five, runs only what is stale, and keeps it all', async ({ page }) => {
  await test.step('a second run has nothing to do', async () => {
    await seedProject(page, { ...FIRST_TWO_NODES, 'data/orders.csv': ORDERS });
    await run(page);
    await expect(await enter(page, 'seeknal run')).toContainText('Nothing to run');
  });

  await test.step('three more orders re-run the source and its child', async () => {
    await openFile(page, 'data/orders.csv');
    await setEditorText(page, ORDERS + LATER_ORDERS);
    await expectStatuses(page, { 'source.raw_orders': 'stale', 'transform.orders_cleaned': 'stale' });
    await page.keyboard.press('ControlOrMeta+Enter');
    await expectStatuses(page, { 'source.raw_orders': 'fresh', 'transform.orders_cleaned': 'fresh' });
    await expectNodeRows(page, 'source.raw_orders', 13);
    await enter(page, 'SELECT order_id, status FROM transform_orders_cleaned ORDER BY order_id;');
    await expectRowCount(consoleRows(page), 12);
  });

  await test.step('a daily summary has seven days', async () => {
    await draftAndApply(page, 'transform', 'daily_revenue', daily('transform.orders_cleaned'), 7);
    await expect(await enter(page, 'seeknal plan')).toContainText('transform.daily_revenue');
    await run(page);
    await expectNodeRows(page, 'transform.daily_revenue', 7);
    await enter(page, 'SELECT order_date, total_revenue FROM transform_daily_revenue ORDER BY 2 DESC LIMIT 1');
    await expectRows(consoleRows(page), [['2026-01-18', '379.75']]);
  });

  await test.step('corrections are merged into fourteen orders', async () => {
    await enter(page, 'seeknal draft source orders_updates');
    await setEditorText(page, sourceYaml('orders_updates'));
    await addFiles(page, { 'orders_updates.csv': UPDATES });
    await enter(page, 'seeknal dry-run draft_source_orders_updates.yml');
    await expectRowCount(consoleRows(page), 4);
    await enter(page, 'seeknal apply draft_source_orders_updates.yml');
    const merged = transformYaml(
      'orders_merged',
      MERGED_SQL,
      inputs('transform.orders_cleaned', 'source.orders_updates'),
    );
    await draftAndApply(page, 'transform', 'orders_merged', merged, 10);
    await run(page);
    await expectNodeRows(page, 'transform.orders_merged', 14);
    await enter(
      page,
      "SELECT order_id, status, revenue, quality_flag FROM transform_orders_merged WHERE batch = 'update' ORDER BY 1",
    );
    await expectRows(consoleRows(page), [
      ['A04', 'COMPLETED', '58.0', '0'],
      ['A05', 'COMPLETED', '22.5', '0'],
      ['A13', 'COMPLETED', '275.0', '0'],
      ['A14', 'COMPLETED', '48.5', '0'],
    ]);
  });

  await test.step('summing the merged orders re-runs one node, and gives eight days', async () => {
    await openFile(page, 'seeknal/transforms/daily_revenue.yml');
    await setEditorText(page, daily('transform.orders_merged'));
    await run(page);
    await expectLastRun(page, '1 ran, 4 cached', ['transform.daily_revenue']);
    await expectNodeRows(page, 'transform.daily_revenue', 8);
  });

  await test.step('nothing runs until a column is added, and then only that node', async () => {
    await run(page);
    await expectLastRun(page, 'Nothing to run', []);
    await setEditorText(page, daily('transform.orders_merged', ' max(revenue) AS max_order_value,'));
    await page.getByRole('button', { name: 'Plan: 1 stale' }).click();
    await expect(page.getByRole('dialog', { name: 'Plan' })).toContainText('transform.daily_revenueSQL changed');
    await page.keyboard.press('Escape');
    await run(page);
    await expectLastRun(page, '1 ran, 4 cached', ['transform.daily_revenue']);
  });

  await test.step('after a reload everything is fresh, and rows open with no run', async () => {
    await page.reload();
    await expect(page.locator('[data-node][data-status="fresh"]')).toHaveCount(5);
    await expectNodeRows(page, 'transform.orders_merged', 14);
    await expectNodeRows(page, 'transform.daily_revenue', 8);
    expect((await drawnRows(grid(page))).at(-1)).toEqual(['2026-01-22', '2', '323.5', '275.0', '0']);
    await showTab(page, 'Run log');
    await expect(page.getByText('No runs in this visit')).toBeVisible();
  });
});
