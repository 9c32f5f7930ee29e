import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expectRows } from './support/grid';
import { expect, test } from './support/test';
import { enter, run, seedProject, transformYaml } from './support/workbench';

test('neither SQL nor injected markup can change a result, run a script or reach a server', async ({ page, guard }) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`n\n${(requests += 1)}\n`)).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/rows.csv`;
  await seedProject(page, { 'seeknal/a.yml': transformYaml('a', 'SELECT 1 AS n') });
  await run(page);

  await test.step("the page's engine confines SQL, even where a name is computed", async () => {
    await expect(await enter(page, 'DELETE FROM transform_a; FROM transform_a')).toContainText(
      'Can only delete from base table',
    );
    await expect(await enter(page, `FROM query_table('"${url}' || '"')`)).toContainText(
      'cannot reach files or the network',
    );
    await enter(page, 'FROM transform_a');
    await expectRows(page.getByRole('grid', { name: 'Console rows' }), [['1']]);
  });

  await test.step('the policy stops markup that did get into the page', async () => {
    guard.allowError(/Content Security Policy/);
    guard.allowOrigin(url);
    const refused = await page.evaluate(async (source) => {
      const directives = new Set<string>();
      const both = new Promise<void>((resolve) =>
        document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
          if (directives.add(effectiveDirective).size === 2) resolve();
        }),
      );
      document.body.insertAdjacentHTML('beforeend', `<img src="${source}" onerror="document.title = 'ran'">`);
      return both.then(() => [...directives].sort());
    }, url);
    expect(refused).toEqual(['img-src', 'script-src-attr']);
    await expect(page).not.toHaveTitle('ran');
  });

  expect(requests).toBe(0);
  server.close();
});
