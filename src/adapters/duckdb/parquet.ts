/** Parquet in and out: by DuckDB's own extension where the build has it, and otherwise through Arrow. */
import { UserError } from '../../core/diagnostic';
import type { Bytes, Session } from '../../core/ports';
import { quoteName, quoteText } from '../../core/sql/quote';
import type { Table } from '../../core/table';
import type { Connection, Database } from './database';

/** Converts between Parquet and Arrow IPC streams, for a build without the extension. */
export interface ParquetCodec {
  /** Some of the file's row groups, starting at `first`. `next` is where to go on, unless these are the last. */
  decode(bytes: Bytes, first: number): Promise<{ ipc: Uint8Array; next?: number }>;
  encode(ipc: Uint8Array): Promise<Bytes>;
}

export interface ParquetTools {
  session: Session;
  connection: Connection;
  database: Database;
  /** The bare name and the full name of a table that the session will drop. */
  newTable(): [string, string];
}

async function throughArrow(
  { session, connection, newTable }: ParquetTools,
  codec: ParquetCodec,
  bytes: Bytes,
): Promise<Table> {
  let table: Table | undefined;
  for (let first: number | undefined = 0; first !== undefined;) {
    const { ipc, next } = await codec.decode(bytes, first);
    first = next;
    const [bare, sql] = newTable();
    await connection.insertArrow!(bare, ipc);
    if (table) {
      await connection.execute(`INSERT INTO ${table.sql} FROM ${sql}`);
      await session.drop({ sql, columns: [] });
    }
    table ??= { sql, columns: await session.describe(`FROM ${sql}`) };
  }
  return table!;
}

export async function importParquet(tools: ParquetTools, bytes: Bytes): Promise<Table> {
  const { session, database } = tools;
  const table = database.parquet
    ? await throughArrow(tools, database.parquet, bytes)
    : await session
        .createTable(`FROM read_parquet(${quoteText(await session.mount(bytes))})`)
        .catch((error: unknown) => {
          throw error instanceof UserError
            ? new UserError(`The Parquet file cannot be read (${error.message})`)
            : error;
        });
  // Times with a zone are read as UTC, which needs no time zone data.
  const zoned = table.columns
    .filter(({ type }) => type === 'TIMESTAMP WITH TIME ZONE')
    .map(({ name }) => quoteName(name));
  if (zoned.length === 0) return table;
  const replacements = zoned.map((name) => `make_timestamp(epoch_us(${name})) AS ${name}`);
  const inUtc = await session.createTable(`SELECT * REPLACE (${replacements.join(', ')}) FROM ${table.sql}`);
  await session.drop(table);
  return inUtc;
}

export async function exportParquet({ connection, database }: ParquetTools, sql: string): Promise<Bytes> {
  if (database.parquet) return database.parquet.encode(await connection.queryArrow!(sql));
  return database.writeFile((path) => connection.execute(`COPY (${sql}) TO ${quoteText(path)} (FORMAT parquet)`));
}
