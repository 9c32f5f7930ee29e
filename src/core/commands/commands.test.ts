import fc from 'fast-check';
import { expect, it } from 'vitest';
import { project, source, transform } from '../../testing/project';
import { executeLine } from './execute';

const numbers = { 'data/n.csv': `v\n${Array.from({ length: 25 }, (_, i) => i).join('\n')}\n`, ...source('n') };

it('takes a node from draft through dry-run and apply to a run, storing nothing before it', async () => {
  const p = project(numbers);
  await p.do('init --name apiary');
  await p.do('draft transform copy');
  const { report, text } = await p.do('dry-run draft_transform_copy.yml');
  expect(report.table?.rows).toHaveLength(10);
  expect(text).toMatch('25 rows');

  const draft = await p.workspace.files.readText('draft_transform_copy.yml');
  await p.do('apply draft_transform_copy.yml');
  expect(await p.workspace.files.readText('seeknal/transforms/copy.yml')).toBe(draft);
  expect(await p.workspace.files.list('', 1)).toEqual(['.gitignore', 'seeknal_project.yml']);
  expect(await p.workspace.store.heads()).toEqual({});
  expect((await p.do('run')).ran).toEqual(['copy', 'n']);
});

it('shows the difference before a draft replaces a node, wherever that lives, and refuses a cycle', async () => {
  const yaml = (sql) => Object.values(transform('a', sql))[0];
  const p = project({
    'seeknal/old.yml': yaml('SELECT 1'),
    ...transform('b', 'FROM a'),
    'draft_transform_a.yml': yaml('FROM b'),
  });
  expect((await p.attempt('apply draft_transform_a.yml --force')).errors).toMatch('cycle');

  await p.write({ 'draft_transform_a.yml': yaml('SELECT 2') });
  expect(await p.attempt('apply draft_transform_a.yml')).toMatchObject({
    text: expect.stringContaining('-  SELECT 1\n+  SELECT 2'),
    errors: expect.stringContaining('--force'),
  });
  await p.do('apply draft_transform_a.yml --force');
  expect(await p.workspace.files.list('seeknal')).toEqual(['seeknal/transforms/a.yml', 'seeknal/transforms/b.yml']);
});

it('makes a snippet of a common draft, whose edits make exactly its users stale', async () => {
  const p = project({
    ...numbers,
    ...transform('all', 'FROM n'),
    ...transform('some', 'FROM n WHERE {{ rules.small }}'),
    'seeknal/common/rules.yml': '# ours\nrules:\n',
  });
  await p.do('draft common-rule small');
  await p.do('apply draft_common_rule_small.yml');
  await p.do('run');
  await p.write({ 'draft_common_rule_small.yml': 'kind: common-rule\nname: small\nvalue: v < 2\n' });
  await p.do('apply draft_common_rule_small.yml --force');
  expect(await p.workspace.files.readText('seeknal/common/rules.yml')).toBe(
    '# ours\nrules:\n  - id: small\n    value: v < 2\n',
  );
  expect((await p.do('run')).ran).toEqual(['some']);
});

it("takes Seeknal's name, bare commands and SQL at the console", async () => {
  const { workspace } = project(numbers);
  const line = (text) => executeLine(text, { workspace, confirm: async () => false });
  expect((await line('seeknal run')).lines?.at(-1)).toBe('1 ran.');
  expect((await line('run')).lines?.at(-1)).toMatch('Nothing to run');
  expect((await line("-- a note\nSELECT max(v) FROM ref('source.n');")).table?.rows).toEqual([['24']]);
  expect((await line('SHOW TABLES')).table?.rows).toEqual([['source_n']]);
  expect((await line('freshet rnu')).errors).toEqual(['Unknown command "rnu". Did you mean "run"?']);
});

it('answers any console line with a report, never with a crash', async () => {
  const words = `freshet run plan draft apply undo env backfill verify trash help --all --date --select --from --to= -f -- ' " \\ x 2026-01-01 __proto__ constructor .. / source`;
  const lines = fc
    .array(fc.constantFrom(...words.split(' ')), { maxLength: 6 })
    .map((parts) => `freshet ${parts.join(' ')}`);
  const { workspace } = project({});
  const property = fc.asyncProperty(lines, async (line) => {
    const { errors = [] } = await executeLine(line, { workspace, confirm: async () => false });
    expect(errors.join()).not.toMatch(/undefined|is not a function|Cannot read|Invalid time/);
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});
