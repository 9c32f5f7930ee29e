/** A node's status as the graph, the file tree and the preview all show it: the plan, with the run laid over it. */
import { useShallow } from 'zustand/shallow';
import type { NodeStatus, Survey } from '../core/plan/model';
import type { NodeRecord } from '../core/store/manifest';
import { useProject } from './project';
import { useRun } from './run';
import type { NodeProgress } from './run-progress';

export interface NodeState {
  status: NodeStatus | 'running' | 'draft';
  /** Why it is not fresh, or what it is doing. */
  reason?: string;
  /** Its newest record, which during a run may not be stored yet. */
  record?: NodeRecord;
}

function plannedState(survey: Survey | undefined, id: string): NodeState {
  const plan = survey?.plan.nodes.get(id);
  return { status: plan?.status ?? 'draft', reason: plan?.reason, record: survey?.records[id] };
}

function withProgress(planned: NodeState, progress: NodeProgress | undefined): NodeState {
  if (!progress) return planned;
  const record = progress.record ?? planned.record;
  if (progress.phase === 'running') return { status: 'running', reason: progress.label ?? progress.reason, record };
  if (progress.phase === 'computed') return { status: 'running', reason: 'Storing the rows', record };
  if (progress.report?.status === 'failed')
    return { status: 'failed', reason: record?.failure?.diagnostic.cause, record };
  return { ...planned, record };
}

export function nodeState(survey: Survey | undefined, progress: NodeProgress | undefined, id: string): NodeState {
  return withProgress(plannedState(survey, id), progress);
}

/** Draws its component again only when this node's state changes. */
export function useNodeState(id: string): NodeState {
  const planned = useProject(useShallow(({ survey }) => plannedState(survey, id)));
  const progress = useRun(({ nodes }) => nodes.get(id));
  return withProgress(planned, progress);
}
