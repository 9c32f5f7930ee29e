import { describeRange } from '../incremental/periods';
import type { NodePlan } from '../plan/model';
import { loadsOf, projectDiagnostics } from '../plan/plan';
import { survey } from '../plan/survey';
import { scopeOf } from '../run/scope';
import { count } from '../words';
import type { Handler } from './model';
import { messagesOf } from './report';
import { requestOf } from './run';

function actionOf(plan: NodePlan, isAsked: boolean, isRetried: boolean): string {
  if (plan.status === 'blocked' || plan.status === 'unsupported') return 'skip';
  if (plan.status === 'failed') return isRetried ? 'retry' : 'broken';
  if (plan.status === 'fresh' && !isAsked) return 'fresh';
  return plan.waitsOnInputs && !isAsked ? 'maybe' : 'run';
}

export const plan: Handler = async (context, args) => {
  if (args.positionals.length > 0) return (await import('./env')).envAction('plan')(context, args);
  const { workspace } = context;
  const request = requestOf(args);
  const { project, records, now, commit, plan: planned } = await survey(workspace);
  const scope = scopeOf(project, request);

  const nodes = scope.nodes.flatMap((node) => {
    const { id, inputs } = node;
    const nodePlan = planned.nodes.get(id);
    if (!nodePlan) return [];
    const isRetried = nodePlan.diagnostics[0] === records[id]?.failure?.diagnostic;
    const action = actionOf(nodePlan, scope.asked.has(id), isRetried);
    // A failure of the last run is not a fault in the plan: the next run tries again.
    const diagnostics = nodePlan.diagnostics.map((each, i) =>
      isRetried && i === 0 ? { ...each, severity: 'warning' as const } : each,
    );
    const loads = scope.asked.has(id) ? loadsOf(node, records[id], request, now) : nodePlan.loads;
    const slices = loads?.map(({ range, why }) => `${describeRange(range)} (${why})`);
    return { id, inputs, status: nodePlan.status, action, reason: nodePlan.reason, slices, diagnostics };
  });

  const edges = nodes.reduce((sum, { inputs }) => sum + inputs.length, 0);
  const running = nodes.filter(({ action }) => ['run', 'retry'].includes(action)).length;
  const waiting = nodes.filter(({ action }) => action === 'maybe').length;
  const outlook =
    running === 0
      ? 'Nothing to run'
      : `${running} will run${waiting > 0 ? `, and ${waiting} more if their inputs change` : ''}`;
  return {
    lines: [
      ...nodes.flatMap(({ id, action, reason, slices = [] }) => [
        `${action.padEnd(8)}${id}${reason ? `  ${reason}` : ''}`,
        ...slices.map((load) => `          loads ${load}`),
      ]),
      ...planned.removed.map((id) => `drop    ${id}  no longer in the project`),
      `${count(nodes.length, 'node')}, ${count(edges, 'edge')}. ${outlook}.`,
    ],
    data: { nodes: nodes.map(({ diagnostics: _, ...node }) => node), removed: planned.removed },
    ...messagesOf([
      ...projectDiagnostics(project, commit?.unfinished),
      ...nodes.flatMap(({ diagnostics }) => diagnostics),
    ]),
  };
};
