/** The SQL that turns columns of any type into vectors for Python, and back. */
import { UserError } from '../diagnostic';
import { quoteName, quoteText } from '../sql/quote';
import { closingBracket, tokenize } from '../sql/tokens';
import { familyOf, type Column, type Table } from '../table';
import type { Vector } from '../vector';
import type { Frame, FrameColumn } from './port';

const FITS_BIGINT = /^(BOOLEAN|BIGINT|U?(TINYINT|SMALLINT|INTEGER))$/;

/** Whole numbers and times travel as BIGINT, floats as DOUBLE, and the rest as the engine's text, which is exact. */
function outward({ name, type }: Column): string {
  const column = quoteName(name);
  const family = familyOf(type);
  if (FITS_BIGINT.test(type)) return `CAST(${column} AS BIGINT)`;
  if (family === 'float') return `CAST(${column} AS DOUBLE)`;
  if (family !== 'date' && family !== 'timestamp') return `CAST(${column} AS VARCHAR)`;
  const time = type === 'TIMESTAMP_NS' ? column : `CAST(${column} AS TIMESTAMP)`;
  const ticks = family === 'date' ? `${column} - DATE '1970-01-01'` : `epoch_${time === column ? 'ns' : 'us'}(${time})`;
  const refusal = quoteText(`The column "${name}" holds an infinite time, which Python has no value for.`);
  return `CASE WHEN isinf(${family === 'date' ? column : time}) THEN error(${refusal}) ELSE ${ticks} END`;
}

/** Python names the type, so it must not be able to end the CAST that it stands in. */
function checked({ name, type }: Column): string {
  const tokens = tokenize(`(${type})`);
  const plain = tokens.every((token) => token.type !== 'comment' && token.text !== ';');
  if (plain && closingBracket(tokens, 0) === tokens.length - 1) return type;
  throw new UserError(`The column "${name}" has a type that cannot be stored: ${type}.`);
}

function inward(column: FrameColumn, source: string): string {
  const type = checked(column);
  const family = column.vector.type === 'BIGINT' && familyOf(type);
  if (family === 'date') return `DATE '1970-01-01' + CAST(${source} AS INTEGER)`;
  if (family !== 'timestamp') return `CAST(${source} AS ${type})`;
  return type === 'TIMESTAMP_NS' ? `make_timestamp_ns(${source})` : `CAST(make_timestamp(${source}) AS ${type})`;
}

/** The query that gives a table's columns as vectors. */
export function vectorsQuery({ sql, columns }: Table): string {
  return `SELECT ${columns.map((column, i) => `${outward(column)} AS c${i}`).join(', ')} FROM ${sql}`;
}

export function frameOf(columns: readonly Column[], vectors: readonly Vector[]): Frame {
  return vectors.map((vector, i) => ({ ...(columns[i] as Column), vector }));
}

/** The query that gives a frame its names and types back, from the table (`c0`, `c1`...) that holds its vectors. */
export function frameQuery(frame: Frame, table: string): string {
  const columns = frame.map((column, i) => `${inward(column, `v.c${i}`)} AS ${quoteName(column.name)}`);
  return `SELECT ${columns.join(', ')} FROM ${table} v`;
}
