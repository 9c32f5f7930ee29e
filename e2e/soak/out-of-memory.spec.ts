import { expectRows } from '../support/grid';
import { expect, test } from '../support/test';
import { enter, expectStatuses, openFile, run, seedProject, setEditorText, transformYaml } from '../support/workbench';

test('a node that exhausts the engine’s memory fails alone, and keeps its last good rows', async ({ page }) => {
  const rows = page.getByRole('grid', { name: 'Console rows' });
  await seedProject(page, { 'seeknal/large.yml': transformYaml('large', 'SELECT 1 AS n') });
  await run(page);
  await openFile(page, 'seeknal/large.yml');
  await setEditorText(page, transformYaml('large', "SELECT repeat('x', 4000) || range AS n FROM range(10000000)"));

  await expect(await enter(page, 'run')).toContainText('The engine ran out of memory');
  await expectStatuses(page, { 'transform.large': 'failed' });
  await enter(page, 'FROM transform_large');
  await expectRows(rows, [['1']]);

  await setEditorText(page, transformYaml('large', 'SELECT 2 AS n'));
  await run(page);
  await enter(page, 'FROM transform_large');
  await expectRows(rows, [['2']]);
});
