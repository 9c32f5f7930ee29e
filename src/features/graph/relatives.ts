import { childrenOf, type Shape } from './layout/model';

function reachable(start: string, next: (id: string) => readonly string[] | undefined): Set<string> {
  const found = new Set([start]);
  for (const id of found) for (const other of next(id) ?? []) found.add(other);
  return found;
}

/** The node and all that it reads, directly or not. */
export function ancestry(shapes: readonly Shape[], id: string): Set<string> {
  const inputs = new Map(shapes.map((shape) => [shape.id, shape.inputs]));
  return reachable(id, (each) => inputs.get(each));
}

/** The node and all that read it, directly or not. */
export function progeny(shapes: readonly Shape[], id: string): Set<string> {
  const children = childrenOf(shapes);
  return reachable(id, (each) => children.get(each));
}
