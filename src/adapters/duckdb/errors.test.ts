import { expect, it } from 'vitest';
import { project, transform } from '../../testing/project';

it.each([
  ["SELECT 1,\n'open AS a", /a\.yml:5: .*this quote is never closed\.$/],
  ["SELECT 'open,\n'shut' AS b", /a\.yml:4: .*this quote is never closed\.$/],
  ['SELECT `order date`', /a\.yml:4: .*backticks.* Use double quotes/],
  ["SELECT 'a' || 1 + true", /a\.yml:4: .*No function matches.* casts\.$/],
  ["SELECT strptime('31/02', '%Y-%m')", /a\.yml:4: [^^]*Could not parse string "31\/02"[^^]*$/],
  ['SELECT (SELECT * FROM range(2))', /a\.yml:4: .*can only return a single row\.$/],
])('says in a sentence what is wrong with %j', async (sql, message) => {
  const { errors } = await project(transform('a', sql)).attempt('run');
  expect(errors).toMatch(message);
});

it('takes quotes that close, however they are escaped', async () => {
  const p = project(transform('a', "SELECT 'it''s' AS \"a\"\"`\", e'\\'' AS b, $$'$$ AS c, 'two\nlines'"));
  await p.do('run');
  expect(await p.rows('FROM a')).toEqual(["it's ' ' two\nlines"]);
});
