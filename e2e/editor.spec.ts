import type { Page } from '@playwright/test';
import { editor, editorText, expectEditorText, pointAt, suggestion, underlinedLines } from './support/editor';
import { expectRows, grid } from './support/grid';
import { expect, test } from './support/test';
import {
  enter,
  expectStatuses,
  openFile,
  seedProject,
  setEditorText,
  sourceYaml,
  transformYaml,
} from './support/workbench';

const TOTALS = 'seeknal/transforms/totals.yml';
const FILES = {
  'data/orders.csv': 'id,town,amount\n1,Oslo,10\n2,Oslo,30\n3,Lima,5\n',
  'data/latin.csv': Buffer.from('name\nJos\xe9\n', 'latin1'),
  'data/windows.csv': Buffer.from('\uFEFFname\r\nAda\r\n'),
  'seeknal/sources/latin.yml': sourceYaml('latin'),
  'seeknal/sources/windows.yml': sourceYaml('windows'),
  'seeknal/sources/orders.yml': sourceYaml('orders'),
  'seeknal/common/rules.yml': 'rules:\n  - id: large\n    value: amount >= 10\n',
  [TOTALS]: `# Kept\n${transformYaml('totals', 'FROM source.orders')}`,
};
const WITH_CTE = `WITH large AS (FROM ref('source.orders') WHERE {{ rules.large }}),
by_town AS (SELECT town, avg(amount) AS mean FROM large GROUP BY town)
SELECT mean FROM by_town`;

const view = (page: Page, name: string) => editor(page).getByRole('radio', { name }).click();

async function expectHover(page: Page, over: string, text: string) {
  await page.mouse.move(0, 0);
  await page.mouse.click(...(await pointAt(page, over)));
  // Monaco takes a move onto a line that it is redrawing for leaving the editor. A hand never sends just one.
  await expect(async () => {
    const [x, y] = await pointAt(page, over);
    await page.mouse.move(x + 1, y);
    await page.mouse.move(x, y);
    await expect(page.locator('.monaco-hover:visible')).toContainText(text, { timeout: 2000 });
  }).toPass({ timeout: 45_000 });
  await page.keyboard.press('Escape');
}

test('the editor helps to write a transform', async ({ page }) => {
  const { keyboard } = page;
  await page.setViewportSize({ width: 1920, height: 1080 });
  await seedProject(page, FILES);
  await openFile(page, TOTALS);

  await test.step('SQL is coloured inside the YAML', async () => {
    const colourOf = (text: string) =>
      editor(page)
        .getByText(text)
        .last()
        .evaluate((span) => getComputedStyle(span).color);
    await expect
      .poll(async () => new Set(await Promise.all(['Kept', 'kind', 'FROM', 'source.orders'].map(colourOf))).size)
      .toBe(4);
  });

  await test.step('keys, refs, columns and functions complete before anything has run', async () => {
    await setEditorText(page, '# Kept\nkind: transform\nname: totals\n');
    await keyboard.type('inp');
    await suggestion(page, 'inputs').click();
    await keyboard.type('so');
    await suggestion(page, 'source.orders').click();
    await keyboard.press('Enter');
    await keyboard.press('Shift+Tab');
    await keyboard.type('tra');
    await suggestion(page, 'transform').click();
    await keyboard.type('FROM input_0 o SELECT o.');
    await expect(suggestion(page, 'amount')).toContainText('BIGINT');
    await keyboard.type('t');
    // Sent together, as by a quick typist: Tab must choose among the matches of both letters.
    await Promise.all([keyboard.press('o'), keyboard.press('Tab')]);
    await keyboard.type(', uppe');
    await suggestion(page, 'upper').click();
    await keyboard.type('(town)');
    await keyboard.press('Escape');
    await expectEditorText(
      page,
      'inputs:\n  - ref: source.orders\ntransform: |\n  FROM input_0 o SELECT o.town, upper(town)',
    );
    await expectRows(grid(page), [
      ['Oslo', 'OSLO'],
      ['Oslo', 'OSLO'],
      ['Lima', 'LIMA'],
    ]);
  });

  await test.step('YAML, reference and DuckDB errors are underlined at their lines', async () => {
    const cases = {
      'owner: a: b': transformYaml('totals', 'SELECT 1', 'owner: a: b\n'),
      nope: transformYaml('totals', 'SELECT town,\n  nope\nFROM source.orders'),
      "FROM ref('source.orders')": transformYaml('totals', "SELECT town\nFROM ref('source.orders')", 'inputs: []\n'),
    };
    for (const [line, text] of Object.entries(cases)) {
      await setEditorText(page, `# Kept\n${text}`);
      await expect.poll(() => underlinedLines(page)).toEqual([line]);
    }
  });

  await test.step('the SQL view has the same errors, and a quick fix mends the YAML', async () => {
    await view(page, 'SQL');
    await expect.poll(() => editorText(page)).toBe("SELECT town\nFROM ref('source.orders')");
    await expect.poll(() => underlinedLines(page)).toEqual(["FROM ref('source.orders')"]);
    await page.mouse.click(...(await pointAt(page, 'orders')));
    await keyboard.press('ControlOrMeta+.');
    await expect(page.locator('.action-widget').first()).toContainText('Add source.orders to inputs');
    await keyboard.press('Enter');
    await expect.poll(() => underlinedLines(page)).toEqual([]);
  });

  await test.step('{{ }} completes, shows its value, and is filled in when compiled', async () => {
    await setEditorText(page, 'FROM input_0 WHERE ');
    await keyboard.type('{{');
    await suggestion(page, 'rules.large').click();
    await expectEditorText(page, 'WHERE {{ rules.large }}');
    await setEditorText(page, WITH_CTE);
    await expectHover(page, 'rules.large', 'amount >= 10');
    await view(page, 'Compiled');
    await expectEditorText(page, 'WHERE amount >= 10)');
    await view(page, 'SQL');
  });

  await test.step('hover gives types, from the engine where they are computed', async () => {
    await expectHover(page, 'amount', 'amount BIGINT');
    await expectHover(page, 'mean', 'mean DOUBLE');
  });

  await test.step('a CTE previews in place and follows edits, and so does a selection', async () => {
    await editor(page).getByTitle('Preview this CTE').first().click();
    const part = editor(page).getByRole('grid');
    await expectRows(part, [
      ['1', 'Oslo', '10'],
      ['2', 'Oslo', '30'],
    ]);
    await setEditorText(page, WITH_CTE.replace('}}', '}} AND id = 2'));
    await expectRows(part, [['2', 'Oslo', '30']]);
    await page.mouse.dblclick(...(await pointAt(page, 'amount')));
    await keyboard.press('Alt+Enter');
    await expectRows(part, [['30']]);
    await editor(page).getByRole('button', { name: 'Close this preview' }).click();
  });

  await test.step('Ctrl+Enter runs, and formatting leaves the node fresh', async () => {
    await page.mouse.click(...(await pointAt(page, 'mean')));
    await keyboard.press('ControlOrMeta+Enter');
    await expectStatuses(page, { 'transform.totals': 'fresh' });
    await keyboard.press('Shift+Alt+F');
    await expectEditorText(page, 'WITH\n  large AS (\n    FROM\n');
    await view(page, 'File');
    await keyboard.press('ControlOrMeta+Home');
    await expectEditorText(page, '    large AS (\n      FROM\n');
    await expectStatuses(page, { 'transform.totals': 'fresh' });
  });

  await test.step('search finds text in any file, and go to definition opens a node', async () => {
    await keyboard.press('ControlOrMeta+Shift+F');
    await page.getByRole('dialog').getByRole('combobox').fill('source.ORDERS');
    await expect(page.getByRole('option')).toHaveText([/ref: source.orders/, /ref\('source.orders'\)/]);
    await keyboard.press('Enter');
    await expect(editor(page).getByRole('textbox')).toBeFocused();
    await expectEditorText(page, '# Kept\n');
    await keyboard.press('F12');
    await expectEditorText(page, 'table: data/orders.csv');
  });

  await test.step('the menu of a right click acts on what was clicked', async () => {
    async function fromMenu(over: string, item: string) {
      await page.mouse.click(...(await pointAt(page, over)), { button: 'right' });
      await page.getByRole('menuitem', { name: item }).click();
    }
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.mouse.dblclick(...(await pointAt(page, 'kind')));
    await fromMenu('kind', 'Cut');
    await expect.poll(() => editorText(page)).toMatch(/^: source/);
    await editor(page).getByRole('textbox').press('ContextMenu');
    await page.getByRole('menuitem', { name: 'Paste' }).click();
    await expectEditorText(page, 'kind: source');
    await fromMenu('data/orders', 'Go to definition');
    await expectEditorText(page, '3,Lima,5');
    await expect(editor(page).getByRole('textbox')).toBeFocused();
  });

  await test.step('Escape and then Tab leaves the editor', async () => {
    await keyboard.press('Escape');
    await keyboard.press('Tab');
    await expect(editor(page).getByRole('textbox')).not.toBeFocused();
    await expectStatuses(page, { 'source.orders': 'fresh' });
  });

  await test.step('a data file is edited, unless that would change its bytes', async () => {
    await openFile(page, 'data/latin.csv');
    await expect(editor(page)).toContainText('only UTF-8 text');
    await editor(page).getByRole('button', { name: 'Show its rows' }).click();
    await expectRows(grid(page), [['José']]);
    await openFile(page, 'data/windows.csv');
    await page.mouse.click(...(await pointAt(page, 'Ada')));
    await keyboard.type('x');
    await expectStatuses(page, { 'source.windows': 'stale' });
    await keyboard.press('Backspace');
    await expectStatuses(page, { 'source.windows': 'fresh' });
    await openFile(page, 'data/orders.csv');
    await expectEditorText(page, '3,Lima,5');
    await setEditorText(page, 'id,town,amount\n2,Rome,70\n');
    await expectStatuses(page, { 'source.orders': 'stale' });
    await keyboard.press('ControlOrMeta+Z');
    await expectStatuses(page, { 'source.orders': 'fresh' });
  });

  await test.step('a draft is tried and applied from the editor', async () => {
    await enter(page, 'draft transform towns');
    await expectEditorText(page, 'name: towns');
    await setEditorText(page, transformYaml('towns', 'SELECT DISTINCT town FROM orders ORDER BY town'));
    await editor(page).getByRole('button', { name: 'Dry-run' }).click();
    await expectRows(grid(page), [['Lima'], ['Oslo']]);
    await editor(page).getByRole('button', { name: 'Apply' }).click();
    await expectStatuses(page, { 'transform.towns': 'stale' });
  });
});
