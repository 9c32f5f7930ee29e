import type { Session } from '../ports';
import type { Node } from '../project/model';
import type { NodeRecord, Result } from '../store/manifest';
import type { Table } from '../table';

/** The result of each of the node's inputs that has one, by id, in order. */
export function inputResults({ inputs }: Node, recordOf: (id: string) => NodeRecord | undefined): Map<string, Result> {
  return new Map(
    inputs.flatMap((id) => {
      const result = recordOf(id)?.result;
      return result ? [[id, result]] : [];
    }),
  );
}

export async function openInputs(session: Session, inputs: ReadonlyMap<string, Result>): Promise<Map<string, Table>> {
  const tables = new Map<string, Table>();
  for (const [id, result] of inputs) tables.set(id, await session.open(result));
  return tables;
}
