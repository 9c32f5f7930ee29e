import { hasPandas } from '../../src/testing/wheels';
import { median, report, scaled, timed } from '../support/bench';
import { expect, test } from '../support/test';
import { enter, run, runButton, seedProject, transformYaml } from '../support/workbench';

const ROUNDS = 3;

const ORDERS = `SELECT i AS order_id, 'customer ' || i % 50000 AS customer, DATE '2026-01-01' + (i % 365)::INTEGER AS day,
  ['paid', 'sent', 'returned'][i % 3 + 1] AS status, CASE WHEN i % 50 > 0 THEN i % 9973 / 7 END AS revenue, i % 9 AS items
FROM range(${scaled(1_000_000)}) t(i)`;

test('handing a table to pandas and back', async ({ page }) => {
  test.skip(!(await hasPandas()), 'FRESHET_PYODIDE_MIRROR does not hold the pandas wheels');
  await seedProject(page, {
    'seeknal/transforms/orders.yml': transformYaml('orders', ORDERS),
    'seeknal/transforms/in_sql.yml': transformYaml('in_sql', "SELECT * FROM ref('transform.orders')"),
    'seeknal/transforms/in_pandas.py':
      'from seeknal.pipeline import transform\n\n@transform\ndef in_pandas(ctx):\n    return ctx.ref("transform.orders")\n',
  });
  // This also starts Python and imports pandas, which happens once in a visit.
  await run(page);

  const times: Record<string, number[]> = { in_sql: [], in_pandas: [] };
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [name, taken] of Object.entries(times)) {
      taken.push(
        await timed(async () =>
          expect(await enter(page, `run --all --select transform.${name}`)).toContainText('1 ran'),
        ),
      );
      await expect(runButton(page)).toBeEnabled();
    }
  }
  await enter(page, 'SELECT count(*) = 0 AS same FROM (FROM transform_in_sql EXCEPT ALL FROM transform_in_pandas)');
  await expect(page.getByRole('grid', { name: 'Console rows' }).getByRole('gridcell')).toHaveText('true');
  report({
    name: '1M rows to pandas and back, against a SQL copy',
    ours: median(times.in_pandas!),
    baseline: median(times.in_sql!),
    target: 3,
  });
});

test('what a project with no Python loads of it', async ({ page, context }) => {
  let bytes = 0;
  context.on('response', (response) => {
    if (/pyodide|python_stdlib|blocking|\.whl/.test(response.url()))
      bytes += Number(response.headers()['content-length'] ?? 1);
  });
  await seedProject(page, { 'seeknal/transforms/one.yml': transformYaml('one', 'SELECT 1 AS n') });
  await run(page);
  report({ name: 'Python loaded by a project that has none', ours: bytes / 1000, target: 0, unit: 'kB' });
});
