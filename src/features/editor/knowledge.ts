/** Gathers from the page's state what core/assist needs to know. */
import { listFunctions, type SqlFunction } from '../../core/assist/functions';
import type { Knowledge } from '../../core/assist/knowledge';
import { withOtherSql } from '../../core/assist/other-sql';
import { UserError } from '../../core/diagnostic';
import type { Survey } from '../../core/plan/model';
import type { Node } from '../../core/project/model';
import type { Result } from '../../core/store/manifest';
import type { Column } from '../../core/table';
import { withSession } from '../../core/workspace';
import { isDormant } from '../../state/dormant';
import { allNodes, currentSurvey, opened, useProject } from '../../state/project';

interface Foresight {
  columns?: readonly Column[];
  done: Promise<unknown>;
}

/** Suggestions that come later than this are worse than fewer suggestions now. */
const PATIENCE_MS = 400;
const PROBE_MS = 5000;

let functions: readonly SqlFunction[] = [];
let listing: Promise<unknown> | undefined;
/** The columns of nodes that are not fresh, as their files now stand. */
const foreseen = new WeakMap<Node, Foresight>();

export function nodeInFile(survey: Survey | undefined, path: string): Node | undefined {
  return allNodes(survey).find(({ file }) => file === path);
}

function loadFunctions(): Promise<unknown> {
  return (listing ??= withSession(opened().workspace.engine, undefined, listFunctions).then(
    (all) => (functions = all),
    () => (listing = undefined),
  ));
}

function foresee(survey: Survey, id: string): Promise<unknown> | undefined {
  const node = survey.project.nodes.get(id);
  if (!node || isDormant() || survey.plan.nodes.get(id)?.status === 'fresh') return undefined;
  const entry: Foresight = foreseen.get(node) ?? {
    done: opened()
      .evaluator.result(survey, node, {})
      .then(
        ({ result }) => (entry.columns = result?.columns),
        // The preview reports the failure. Completion falls back on the last good columns.
        () => undefined,
      ),
  };
  foreseen.set(node, entry);
  return entry.done;
}

export async function knowledgeOf(path: string): Promise<Knowledge> {
  const survey = await currentSurvey();
  const node = nodeInFile(survey, path);
  const learning = [loadFunctions(), ...(node?.inputs ?? []).map((id) => foresee(survey, id))];
  await Promise.race([Promise.all(learning), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return {
    project: survey.project,
    file: path,
    node,
    now: survey.now,
    variables: opened().workspace.variables,
    paths: [...useProject.getState().files.keys()],
    functions,
    columnsOf(id) {
      const input = survey.plan.nodes.get(id)?.status === 'fresh' ? undefined : survey.project.nodes.get(id);
      return (input && foreseen.get(input)?.columns) ?? survey.records[id]?.result?.columns;
    },
  };
}

/** The rows of SQL that stands in for a file's own, over its inputs as they now are. Nothing is stored. */
export async function evaluatePart(path: string, sql: string, signal?: AbortSignal): Promise<Result | undefined> {
  const survey = await currentSurvey();
  const node = nodeInFile(survey, path);
  if (!node) throw new UserError(`${path} defines no node.`);
  const { evaluator, workspace } = opened();
  return (await evaluator.result(survey, withOtherSql(node, sql, survey, workspace.variables), { signal })).result;
}

export async function probeType(path: string, sql: string): Promise<string | undefined> {
  if (isDormant()) return undefined;
  return evaluatePart(path, sql, AbortSignal.timeout(PROBE_MS)).then(
    (result) => result?.columns[0]?.type,
    () => undefined,
  );
}
