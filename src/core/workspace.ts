import type { Lake } from './lake/model';
import type { Remote } from './lake/remote';
import type { Clock, Engine, Files, Session, Store, Variables } from './ports';
import type { Python } from './python/port';
import type { Converter } from './read/model';

/** One project and the ports that serve it. The page and the CLI each build one, and pass it to the same code. */
export interface Workspace {
  files: Files;
  store: Store;
  engine: Engine;
  python: Python;
  clock: Clock;
  /** Where whole data files are scanned and converted; without it, on the calling thread. */
  converter?: Converter;
  /** Writes Iceberg tables. It is loaded only for a table that needs writing. */
  lake?: () => Promise<Lake>;
  /** An engine in the lake, which then runs the SQL nodes. */
  remote?: () => Promise<Remote>;
  /** The head whose results are read and written: `PRODUCTION`, or an environment's. */
  head: string;
  variables: Variables;
}

export async function withSession<T>(
  engine: Engine,
  signal: AbortSignal | undefined,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const session = await engine.session(signal);
  try {
    return await work(session);
  } finally {
    await session.close();
  }
}
