/** Gathers from the page's state what core/assist needs to know. */
import { listFunctions, type SqlFunction } from '../../core/assist/functions';
import type { Knowledge } from '../../core/assist/knowledge';
import type { Survey } from '../../core/plan/model';
import type { Node } from '../../core/project/model';
import type { Column } from '../../core/table';
import { withSession } from '../../core/workspace';
import { allNodes, currentSurvey, opened } from '../../state/project';

interface Foresight {
  columns?: readonly Column[];
  done: Promise<unknown>;
}

/** Suggestions that come later than this are worse than fewer suggestions now. */
const PATIENCE_MS = 400;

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
  if (!node || survey.plan.nodes.get(id)?.status === 'fresh') return undefined;
  const entry: Foresight = foreseen.get(node) ?? {
    done: opened()
      .evaluator.result(survey, node, {})
      .then(
        ({ result }) => (entry.columns = result.columns),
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
    node,
    now: survey.now,
    functions,
    columnsOf(id) {
      const input = survey.plan.nodes.get(id)?.status === 'fresh' ? undefined : survey.project.nodes.get(id);
      return (input && foreseen.get(input)?.columns) ?? survey.records[id]?.result?.columns;
    },
  };
}
