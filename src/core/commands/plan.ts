import type { NodePlan } from '../plan/model';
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

export const plan: Handler = async ({ workspace }, args) => {
  const request = requestOf(args);
  const { project, records, plan: planned } = await survey(workspace);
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
    return { id, inputs, status: nodePlan.status, action, reason: nodePlan.reason, diagnostics };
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
      ...nodes.map(({ id, action, reason }) => `${action.padEnd(8)}${id}${reason ? `  ${reason}` : ''}`),
      ...planned.removed.map((id) => `drop    ${id}  no longer in the project`),
      `${count(nodes.length, 'node')}, ${count(edges, 'edge')}. ${outlook}.`,
    ],
    data: { nodes: nodes.map(({ diagnostics: _, ...node }) => node), removed: planned.removed },
    ...messagesOf([
      ...project.diagnostics.filter(({ node }) => !node),
      ...nodes.flatMap(({ diagnostics }) => diagnostics),
    ]),
  };
};
