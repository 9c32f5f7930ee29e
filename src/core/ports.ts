/** What the core needs from the outside world. Each port has an adapter for the page and one for the CLI. */
import type { Script } from './sql/script';
import type { Commit, Grain, Segment } from './store/manifest';
import type { Cell, Column, Table } from './table';
import type { Vector } from './vector';

/** The content of a file, read on demand. A Blob is one. */
export interface Bytes {
  readonly size: number;
  slice(start?: number, end?: number): Bytes;
  arrayBuffer(): Promise<ArrayBuffer>;
}

/** A project's files. Paths start at the project's root and use `/`. */
export interface Files {
  /** The sorted paths of the files under `folder` ('' is the root), at most `depth` levels down. Never `target/`. */
  list(folder: string, depth?: number): Promise<string[]>;
  read(path: string): Promise<Bytes | undefined>;
  readText(path: string): Promise<string | undefined>;
  /** The file's `hashBytes`, remembered for as long as the file is unchanged. */
  hash(path: string): Promise<string | undefined>;
  write(path: string, content: string | Bytes): Promise<void>;
  remove(path: string): Promise<void>;
}

export interface PackedSegment {
  id: string;
  bytes: Bytes;
}

/** One atomic change to a store. */
export interface StoreChange {
  segments?: readonly PackedSegment[];
  commits?: readonly Commit[];
  /** Heads to move to a commit, or with null to delete. */
  heads: Readonly<Record<string, string | null>>;
}

/** Immutable segments and commits, and the named heads that point at commits. */
export interface Store {
  heads(): Promise<Record<string, string>>;
  /** The commit as it was written, perhaps by another version: `readCommit` checks it. */
  readCommit(id: string): Promise<unknown>;
  readSegment(id: string): Promise<Bytes | undefined>;
  /** Applies all of the change, or none of it. */
  write(change: StoreChange): Promise<void>;
  /** Deletes every commit and segment that is not named. */
  keepOnly(commits: ReadonlySet<string>, segments: ReadonlySet<string>): Promise<void>;
  /** Runs `work` while no other tab or process writes to this store, waiting for its turn. Not re-entrant. */
  exclusively<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
}

/** The values of `{{ env:NAME }}` and `${NAME}`. */
export type Variables = Readonly<Record<string, string | undefined>>;

export interface Clock {
  now(): Date;
}

/** The few expressions in the core's own SQL that engines spell differently. */
export interface Dialect {
  /** A hash of the columns' values, which can be summed over rows without overflow. */
  rowHash(columns: readonly Column[]): string;
  /** The slice key (`2026-10`, `2026-10-12` or `2026-10-12 06`) of a DATE or TIMESTAMP expression. */
  periodOf(time: string, grain: Grain): string;
  /** A row's hash mixed with its position, which can be summed too. */
  placedHash(hash: string, position: string): string;
  /** True for a TIMESTAMP that is not NULL and not infinity. */
  isFinite(time: string): string;
  /** A TIMESTAMP as milliseconds since 1970. */
  milliseconds(time: string): string;
}

export interface ScriptOptions {
  /** What CURRENT_TIMESTAMP and its kin give. */
  now: Date;
  /** Given the output's columns, a condition that its rows must meet. The engine pushes it down. */
  where?: (columns: readonly Column[]) => string;
}

/** A stretch of work on the engine, one call at a time. Its tables and mounted files last until it is closed. */
export interface Session {
  readonly dialect: Dialect;
  /** Whether it has threads of its own and spills to disk, and so takes files of any size. */
  readonly isNative?: boolean;
  /** Reads segments, stored or still in the engine, as one table. A column that a segment lacks is NULL. */
  open(result: { columns: readonly Column[]; segments: readonly Segment[] }): Promise<Table>;
  /** Runs a user's SQL, confined to `inputs` (by node id). Throws a `ScriptError` that says where it failed. */
  runScript(script: Script, inputs: ReadonlyMap<string, Table>, options: ScriptOptions): Promise<Table>;
  /** Stores the rows of our own query in a new table. Never pass it a user's SQL, nor to the next three. */
  createTable(sql: string): Promise<Table>;
  /** The rows of our own query, each value as the engine's text. */
  query(sql: string): Promise<Cell[][]>;
  describe(sql: string): Promise<Column[]>;
  execute(sql: string): Promise<void>;
  /** The one column, of that type, of our own query. */
  readVector(sql: string, type: Vector['type']): Promise<Vector>;
  /** Stores vectors of one length in a new table, as the columns `c0`, `c1`... */
  writeVectors(vectors: readonly Vector[]): Promise<Table>;
  /** A row's place in the table, from 1, where the engine has a cheaper way to it than counting. */
  positionIn?(table: Table): string | undefined;
  /** Lets our own SQL read the bytes, and gives the path to read them by. */
  mount(bytes: Bytes): Promise<string>;
  /** Loads a Parquet file into a new table. */
  importParquet(bytes: Bytes): Promise<Table>;
  /** The rows of our own query as a Parquet file. */
  exportParquet(sql: string): Promise<Bytes>;
  /** Turns a table from `createTable` or `runScript` into a segment, which lasts until the engine releases it. */
  toSegment(table: Table, rows: number): Promise<Segment>;
  /** Frees a table from `createTable` or `runScript` before the session ends. */
  drop(table: Table): Promise<void>;
  close(): Promise<void>;
}

/** Runs SQL. It starts on first use, and again after a crash. */
export interface Engine {
  /** Aborting the signal cancels the running query, and later calls throw its reason. */
  session(signal?: AbortSignal): Promise<Session>;
  /** The file that stores a new segment. */
  pack(segment: Segment): Promise<Bytes>;
  /** Says that new segments are stored by now, or no longer wanted. */
  release(segmentIds: Iterable<string>): void;
  stop(): Promise<void>;
}
