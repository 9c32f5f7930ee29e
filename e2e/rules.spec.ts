import { expectRows, grid, openColumnMenu, preview } from './support/grid';
import { expect, test } from './support/test';
import { expectStatuses, node, run, seedProject, setEditorText, sourceYaml } from './support/workbench';

const rule = (highest: number, severity: string) => `kind: rule
name: sane
inputs:
  - ref: source.tides
rule:
  - { type: uniqueness, columns: [id] }
  - { type: range, column: metres, params: { min_val: 0, max_val: ${highest} } }
  - { type: "null", columns: [gauge] }
params: { severity: ${severity}, error_message: A gauge is off }
`;

test('a rule shows its verdict and its offending rows, and a column menu adds one', async ({ page }) => {
  await seedProject(page, {
    'data/tides.csv': 'id,gauge,metres\n1,quay,3\n2,quay,41\n3,,2\n4,bar,-7\n',
    'seeknal/sources/tides.yml': sourceYaml('tides'),
    'seeknal/rules/sane.yml': rule(10, 'error'),
  });
  const checks = preview(page).getByRole('group', { name: 'Checks' }).getByRole('button');

  await test.step('a failing rule fails the run, and a click lists its rows', async () => {
    await run(page);
    await expect(page.getByRole('alert').filter({ hasText: 'A gauge is off' }).first()).toBeVisible();
    await expectStatuses(page, { 'source.tides': 'fresh', 'rule.sane': 'failed' });
    await node(page, 'rule.sane').click();
    await expect(checks).toHaveText([/No two rows/, /2 rows have metres outside 0 to 10/, /1 row has a NULL in gauge/]);
    await expectRows(grid(page), [
      ['2', 'quay', '41'],
      ['4', 'bar', '-7'],
    ]);
    await checks.last().press('Enter');
    await expectRows(grid(page), [['3', null, '2']]);
  });

  await test.step('the rows follow an edit, and a warning does not fail the run', async () => {
    await checks.nth(1).click();
    await setEditorText(page, rule(50, 'warn'));
    await expectRows(grid(page), [['4', 'bar', '-7']]);
    await run(page);
    await expectStatuses(page, { 'rule.sane': 'fresh' });
    await expect(node(page, 'rule.sane')).toContainText(/warn/i);
  });

  await test.step('a column menu adds a rule, and does not offer the same one again', async () => {
    await node(page, 'source.tides').click();
    await (await openColumnMenu(page, 'gauge')).getByRole('button', { name: 'Add rule: unique' }).click();
    await expectRows(grid(page), [
      ['1', 'quay', '3'],
      ['2', 'quay', '41'],
    ]);

    await node(page, 'source.tides').click();
    const menu = await openColumnMenu(page, 'id');
    await expect(menu.getByRole('button', { name: /^Add rule/ })).toHaveText(['Add rule: never null']);
    await menu.getByRole('button', { name: 'Add rule: never null' }).click();
    await run(page);
    await expectStatuses(page, { 'rule.tides_gauge_unique': 'failed', 'rule.tides_id_never_null': 'fresh' });
    await expect(node(page, 'rule.tides_id_never_null')).toContainText(/pass/i);
  });
});
