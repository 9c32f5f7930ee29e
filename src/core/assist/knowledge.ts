import type { Node, Project } from '../project/model';
import type { Column } from '../table';
import type { SqlFunction } from './functions';
import type { Span } from './outline';
import { sameName, type Catalog } from './scope';

/** What is known around the file being edited. */
export interface Knowledge {
  project: Project;
  /** The node that the file defines, as it was last read. */
  node: Node | undefined;
  now: Date;
  columnsOf(id: string): readonly Column[] | undefined;
  functions: readonly SqlFunction[];
}

export interface Suggestion {
  label: string;
  kind: 'column' | 'table' | 'node' | 'function' | 'keyword' | 'type' | 'key' | 'value';
  /** What is typed, when that is not the label. */
  insert?: string;
  detail?: string;
  help?: string;
}

/** Suggestions for the text in the span, the most likely first. */
export interface Completion extends Span {
  suggestions: Suggestion[];
}

/** The node that a name spells in any of the ways that SQL and `inputs` allow. */
export function resolveNode({ project, node }: Pick<Knowledge, 'project' | 'node'>, name: string): Node | undefined {
  const position = sameName(name, '__this__') ? '0' : /^input_(\d+)$/i.exec(name)?.[1];
  if (position !== undefined) return project.nodes.get(node?.inputs[Number(position)] ?? '');
  const spells = (id: string): boolean =>
    [id, id.replace('.', '_'), id.slice(id.indexOf('.') + 1)].some((spelling) => sameName(spelling, name));
  const fits = [...project.nodes.values()].filter(({ id, aliases }) => [id, ...aliases].some(spells));
  return fits.find(({ id }) => node?.inputs.includes(id)) ?? fits.find(({ id }) => id !== node?.id) ?? fits[0];
}

export function catalogOf(knowledge: Knowledge): Catalog {
  return { resolve: (name) => resolveNode(knowledge, name)?.id, columnsOf: knowledge.columnsOf };
}

/** The nodes that this one could read, its inputs first. */
export function readableNodes({ project, node }: Knowledge): Node[] {
  const others = [...project.nodes.values()].filter(({ id, kind }) => id !== node?.id && kind !== 'rule');
  const isInput = ({ id }: Node): number => Number(node?.inputs.includes(id) ?? false);
  return others.sort((a, b) => isInput(b) - isInput(a));
}

export function nodeSuggestion({ id, settings }: Node, label = id): Suggestion {
  return { label, kind: 'node', help: typeof settings.description === 'string' ? settings.description : undefined };
}
