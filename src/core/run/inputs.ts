import type { Session } from '../ports';
import type { Result } from '../store/manifest';
import type { Table } from '../table';

export async function openInputs(session: Session, inputs: ReadonlyMap<string, Result>): Promise<Map<string, Table>> {
  const tables = new Map<string, Table>();
  for (const [id, result] of inputs) tables.set(id, await session.open(result));
  return tables;
}
