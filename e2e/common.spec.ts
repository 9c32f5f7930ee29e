import { expectRows, grid } from './support/grid';
import { test } from './support/test';
import { expectStatuses, node, openFile, run, seedProject, setEditorText, transformYaml } from './support/workbench';

const rules = (least: number) => `rules:\n  - id: large\n    value: n >= ${least}\n`;

test('editing a snippet makes exactly its users stale', async ({ page }) => {
  await seedProject(page, {
    'seeknal/common/rules.yml': rules(1),
    'seeknal/numbers.yml': transformYaml('numbers', 'SELECT range AS n FROM range(4)'),
    'seeknal/large.yml': transformYaml('large', 'FROM numbers WHERE {{ rules.large }}'),
    'seeknal/total.yml': transformYaml('total', 'SELECT sum(n) FROM numbers'),
  });
  await run(page);
  await openFile(page, 'seeknal/common/rules.yml');
  await setEditorText(page, rules(3));
  await expectStatuses(page, { 'transform.large': 'stale', 'transform.numbers': 'fresh', 'transform.total': 'fresh' });

  await run(page);
  await expectStatuses(page, { 'transform.large': 'fresh' });
  await node(page, 'transform.large').click();
  await expectRows(grid(page), [['3']]);
});
