import { stringify } from 'yaml';
import { execute } from '../core/commands/execute';
import { survey } from '../core/plan/survey';
import { testWorkspace } from './workspace';

/** The file of a transform. Its inputs are detected unless `more` lists them. */
export function transformFile(name: string, sql: string, more: object = {}) {
  const text = stringify({ kind: 'transform', name, ...more, transform: `${sql}\n` }, { lineWidth: 0 });
  return { [`seeknal/transforms/${name}.yml`]: text };
}

export function csvSource(name: string, csv: string) {
  const text = stringify({ kind: 'source', name, source: 'csv', table: `data/${name}.csv` });
  return { [`seeknal/sources/${name}.yml`]: text, [`data/${name}.csv`]: csv };
}

/** A project in memory on the real engine, driven by its commands. */
export function testProject(...files: Record<string, string>[]) {
  const workspace = testWorkspace(Object.assign({ 'seeknal_project.yml': 'name: test\n' }, ...files));
  return {
    workspace,
    command: (...argv: string[]) => execute(argv, { workspace, confirm: async () => true }),
    survey: () => survey(workspace),
  };
}
