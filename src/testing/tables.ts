import { onTestFinished } from 'vitest';
import { testEngine } from './workspace';

/** A session that lasts for the current test, and then a table in it for each query. */
export async function testTables(...queries: string[]) {
  const session = await testEngine.session();
  onTestFinished(() => session.close());
  const tables = [];
  for (const sql of queries) tables.push(await session.createTable(sql));
  return [session, ...tables] as const;
}
