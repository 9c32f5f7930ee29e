import type { Session } from '../ports';
import type { Table } from '../table';

export async function countRows(session: Session, { sql }: Table): Promise<number> {
  const [row] = await session.query(`SELECT count(*) FROM ${sql}`);
  return Number(row?.[0]);
}
