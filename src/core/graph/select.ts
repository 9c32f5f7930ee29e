import { UserError } from '../diagnostic';
import type { Node, Project } from '../project/model';
import { Names } from '../project/names';
import { withAncestors, withDescendants } from './order';

/** The one node that a person means by an id, a table name or a bare name. */
export function findNode(project: Project, spelling: string): Node {
  const names = new Names(project.nodes.values());
  const [id = '', ...others] = names.find(spelling);
  const node = project.nodes.get(id);
  if (node && others.length === 0) return node;
  const { cause, fix } = names.explain(spelling);
  throw new UserError(cause, { fix });
}

function tagged(project: Project, tag: string): string[] {
  const ids = [...project.nodes.values()]
    .filter(({ settings }) => [settings.tags].flat().includes(tag))
    .map(({ id }) => id);
  if (ids.length === 0) throw new UserError(`No node has the tag "${tag}".`);
  return ids;
}

/** `orders`, `tag:daily`, `+orders` (with its ancestors) and `orders+` (with its descendants). */
export function selectNodes(project: Project, selectors: readonly string[]): Set<string> {
  return new Set(
    selectors.flatMap((selector) => {
      const [, up, name = '', down] = /^(\+?)(.*?)(\+?)$/s.exec(selector) ?? [];
      const ids = name.startsWith('tag:') ? tagged(project, name.slice(4)) : [findNode(project, name).id];
      return [
        ...ids,
        ...(up ? withAncestors(project.nodes, ids) : []),
        ...(down ? withDescendants(project.nodes, ids) : []),
      ];
    }),
  );
}
