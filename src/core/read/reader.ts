/** The one way in which files become tables: for sources, `freshet peek` and the import panel alike. */
import { UserError } from '../diagnostic';
import type { Bytes, Files, Session } from '../ports';
import { quoteName, quoteText } from '../sql/quote';
import { selectAs } from '../sql/select';
import type { Column, Table } from '../table';
import { closest } from '../words';
import { localConverter } from './converter';
import { loadsAsItIs, selectAsItIs, selectRewritten } from './csv-sql';
import { decide, type Decision } from './decide';
import type { Converter, Evidence, Field, FileNote, Reading, Watch } from './model';
import { named, uniqueNames } from './names';
import type { ReadOptions } from './options';

export interface ReaderContext {
  session: Session;
  converter: Converter | undefined;
  options: ReadOptions;
  files: Pick<Files, 'read'>;
}

export interface Schema extends Decision {
  /** The readings' columns, and last the file's name if that is asked for. */
  columns: Column[];
  /** Of the files and of the columns. */
  notes: FileNote[];
}

/** The reading of each of a file's own columns. */
export function readingsFor({ fields }: Evidence, { readings }: Decision): Reading[] {
  const byName = named(readings);
  return fields.map(({ name }) => byName.get(name.toLowerCase())!);
}

function unknownPins(files: ReadonlyMap<string, Evidence>, { readings }: Decision, options: ReadOptions): FileNote[] {
  const [byName, [file = '']] = [named(readings), files.keys()];
  return Object.keys(options.types ?? {})
    .filter((name) => !byName.has(name.toLowerCase()))
    .map((name) => {
      const meant = closest(name, byName.keys());
      const cause = `params.types names "${name}", but there is no such column.`;
      return { level: 'warning', file, line: 1, cause, ...(meant && { fix: `Did you mean "${meant}"?` }) };
    });
}

export function schemaOf(files: ReadonlyMap<string, Evidence>, options: ReadOptions): Schema {
  const decision = decide(files, options);
  const columns = decision.readings.map(({ name, type }) => ({ name, type }));
  if (columns.length === 0) {
    const [file] = files.keys();
    const where = options.records ? `no records under the key "${options.records}"` : 'no columns and no rows';
    const subject = files.size > 1 ? 'Every file is empty: there are' : 'The file is empty: it has';
    throw new UserError(`${subject} ${where}.`, { code: 'empty-file', file, line: 1 });
  }
  if (options.filename) {
    columns.push({
      name: uniqueNames([...columns.map(({ name }) => name), options.filename]).at(-1)!,
      type: 'VARCHAR',
    });
  }
  const notes = [...files].flatMap(([file, { notes: own, fields }]): FileNote[] =>
    fields.length === 0
      ? [{ level: 'info', file, line: 1, cause: 'The file is empty.' }]
      : own.map((note) => ({ ...note, file })),
  );
  return { ...decision, columns, notes: [...notes, ...decision.notes, ...unknownPins(files, decision, options)] };
}

export class Reader {
  private readonly context: ReaderContext;
  private readonly converter: Converter;
  /** Parquet files, which are loaded to learn their columns. */
  private readonly imported = new Map<string, Table>();

  constructor(context: ReaderContext) {
    this.context = context;
    this.converter = context.converter ?? localConverter;
  }

  scan(path: string, watch: Watch): Promise<Evidence> {
    return this.withFile(path, async (bytes) => {
      const evidence = await this.converter.scan({ path, bytes, options: this.context.options }, watch);
      if (evidence.layout.format !== 'parquet') return evidence;
      const table = await this.context.session.importParquet(bytes);
      this.imported.set(path, table);
      const [[rows] = []] = await this.context.session.query(`SELECT count(*) FROM ${table.sql}`);
      const toField = ({ name, type }: Column): Field => ({
        name,
        declared: type,
        seen: {},
        typed: 0,
        texts: 0,
        whole: 0,
        scale: 0,
      });
      return { ...evidence, rows: Number(rows), fields: table.columns.map(toField) };
    });
  }

  /** A new table of the file's rows, in the schema's columns. */
  load(path: string, evidence: Evidence, schema: Schema, watch: Watch): Promise<Table> {
    const { session, options } = this.context;
    if (evidence.rows === 0 || evidence.fields.length === 0)
      return session.createTable(selectAs(schema.columns, undefined));
    return this.withFile(path, async (bytes) => {
      const readings = readingsFor(evidence, schema);
      if (evidence.layout.format === 'parquet') return this.loadParquet(path, bytes, schema);
      let query: string;
      if (loadsAsItIs(evidence, readings))
        query = selectAsItIs(await session.mount(bytes), bytes.size, evidence, readings);
      else {
        const plain = await this.converter.rewrite({ path, bytes, options }, evidence, readings, watch);
        query = selectRewritten(await session.mount(plain.bytes), plain, readings);
      }
      const names = readings.map(({ name }) => quoteName(name)).join(', ');
      return session.createTable(this.select(path, { sql: `(${query}) AS rows(${names})`, columns: readings }, schema));
    });
  }

  /** Reads a table of one file's rows as the schema's columns. */
  select(path: string, own: Table, { columns, readings }: Schema): string {
    const query = selectAs(columns.slice(0, readings.length), own);
    const filename = columns[readings.length];
    return filename ? `SELECT *, ${quoteText(path)} AS ${quoteName(filename.name)} FROM (${query})` : query;
  }

  private async loadParquet(path: string, bytes: Bytes, schema: Schema): Promise<Table> {
    const { session } = this.context;
    const table = this.imported.get(path) ?? (await session.importParquet(bytes));
    this.imported.delete(path);
    if (JSON.stringify(table.columns) === JSON.stringify(schema.columns)) return table;
    const widened = await session.createTable(this.select(path, table, schema));
    await session.drop(table);
    return widened;
  }

  /** Errors are placed in the file. */
  private async withFile<T>(path: string, work: (bytes: Bytes) => Promise<T>): Promise<T> {
    const bytes = await this.context.files.read(path);
    if (!bytes) throw new UserError(`${path} does not exist.`, { code: 'missing-file' });
    try {
      return await work(bytes);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(error.message, { code: 'unreadable-file', line: 1, ...error.details, file: path });
    }
  }
}
