// Stands in for core/plan/survey, core/inspect/evaluate and core/commands/execute until they exist.
import type { CommandContext, Report } from '../core/commands/model';
import type { Survey } from '../core/plan/model';
import type { Node } from '../core/project/model';
import type { RunControls } from '../core/run/model';
import type { Result } from '../core/store/manifest';
import type { Workspace } from '../core/workspace';

export interface Evaluator {
  result(survey: Survey, node: Node, controls: RunControls): Promise<{ result: Result; stored: boolean }>;
  query(survey: Survey, sql: string, controls: RunControls): Promise<Result>;
}

const missing = (): Promise<never> => Promise.reject(new Error('The core is not wired in yet.'));

export function evaluator(_workspace: Workspace): Evaluator {
  return { result: missing, query: missing };
}

export async function survey(workspace: Workspace): Promise<Survey> {
  return {
    now: workspace.clock.now(),
    project: { name: '', nodes: new Map(), drafts: [], snippets: new Map(), diagnostics: [] },
    sourceFiles: new Map(),
    commit: undefined,
    records: {},
    plan: { nodes: new Map(), removed: [], diagnostics: [] },
  };
}

export const execute: (argv: readonly string[], context: CommandContext) => Promise<Report> = missing;
export const executeLine: (line: string, context: CommandContext) => Promise<Report> = missing;
