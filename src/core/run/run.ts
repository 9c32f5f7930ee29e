import type { Diagnostic } from '../diagnostic';
import { targetPaths } from '../lake/target-paths';
import type { Request, Survey } from '../plan/model';
import { survey } from '../plan/survey';
import type { Node } from '../project/model';
import { findDamaged } from '../store/commits';
import type { Workspace } from '../workspace';
import { advanceAll } from './advance';
import type { RunControls, RunReport } from './model';
import { describeRequest, scopeOf } from './scope';
import { Staging } from './staging';

function dropRemoved({ plan, records, now }: Survey, staging: Staging): Diagnostic[] {
  return plan.removed.flatMap((id): Diagnostic[] => {
    if (!staging.remove(id, now)) return [];
    const [cause, fix] = [
      'The node is gone, so its incremental history went to the trash.',
      `To bring it back: trash restore ${id}`,
    ];
    return [{ severity: 'warning', code: 'trashed', file: records[id]?.file ?? '', line: 1, node: id, cause, fix }];
  });
}

async function runHoldingStore(workspace: Workspace, request: Request, controls: RunControls): Promise<RunReport> {
  const surveyed = await survey(workspace);
  const scope = scopeOf(surveyed.project, request);
  const damaged = await findDamaged(workspace.store, surveyed.records);
  const mayRun = scope.nodes.filter(
    ({ id }) => scope.asked.has(id) || damaged.has(id) || surveyed.plan.nodes.get(id)?.status !== 'fresh',
  );
  controls.onEvent?.({ type: 'planned', ids: mayRun.map(({ id }) => id) });

  const staging = new Staging(workspace, surveyed.commit);
  try {
    const { reports, diagnostics } = await advanceAll({
      workspace,
      survey: surveyed,
      request,
      scope,
      staging,
      damaged,
      controls,
    });
    const cancelled = reports.size < scope.nodes.length;
    if (!cancelled && !request.select?.length) diagnostics.push(...dropRemoved(surveyed, staging));
    const nodes = [...reports.values()];
    const worked = nodes.filter(({ status }) => status === 'ran' || status === 'failed');
    const commit = (): Promise<void> =>
      staging.commit({ command: describeRequest(request), reports: worked }, surveyed.now, controls);
    await commit();

    const isGood = ({ id }: Node): boolean => ['ran', 'cached'].includes(reports.get(id)?.status ?? '');
    const targeted = cancelled ? [] : scope.nodes.filter((node) => isGood(node) && targetPaths(node).length > 0);
    const lake =
      targeted.length > 0
        ? await (await import('../lake/materialize')).materialize(workspace, targeted, staging, controls)
        : undefined;
    diagnostics.push(...(lake?.diagnostics ?? []));
    await commit();
    return {
      nodes,
      tables: lake?.tables,
      cancelled,
      diagnostics: [...surveyed.project.diagnostics.filter(({ node }) => !node), ...diagnostics],
    };
  } finally {
    staging.release();
  }
}

/** Runs what the request asks for, and stores it in one commit. A cancelled run keeps the nodes that had finished. */
export function run(
  workspace: Workspace,
  request: Request = { mode: 'stale' },
  controls: RunControls = {},
): Promise<RunReport> {
  return workspace.store.exclusively(() => runHoldingStore(workspace, request, controls), controls.signal);
}
