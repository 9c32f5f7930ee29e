import { execute } from '../core/commands/execute';
import { formatDiagnostic } from '../core/diagnostic';
import { survey } from '../core/plan/survey';
import { run } from '../core/run/run';
import { testWorkspace } from './workspace';

/** The file of a transform that gives the query's rows. */
export function sqlNode(name: string, sql: string) {
  return { [`seeknal/transforms/${name}.yml`]: JSON.stringify({ kind: 'transform', name, transform: sql }) };
}

/** A project in memory, with the steps that a test takes on it. */
export function testPipeline(files: Record<string, string>) {
  const workspace = testWorkspace(files);
  return {
    workspace,
    survey: () => survey(workspace),
    async write(changes: Record<string, string>) {
      for (const [path, text] of Object.entries(changes)) await workspace.files.write(path, text);
    },
    async run(signal?: AbortSignal, onLog?: (text: string) => void) {
      const log: string[] = [];
      const onEvent = (event) => event.type === 'log' && (log.push(event.text), onLog?.(event.text));
      const { nodes, diagnostics, cancelled } = await run(workspace, { mode: 'stale' }, { signal, onEvent });
      const said = (wanted: string) => diagnostics.filter(({ severity }) => severity === wanted).map(formatDiagnostic);
      const ran = nodes.filter(({ status }) => status === 'ran').map(({ id }) => id);
      return { ran, errors: said('error'), warnings: said('warning'), log, cancelled };
    },
    async query(sql: string) {
      const { table, errors } = await execute(['query', sql], { workspace, confirm: async () => false });
      if (!table) throw new Error(errors?.join('\n'));
      return table;
    },
  };
}
