/** The SQL that loads a file once its types are known. The engine detects nothing. */
import { quoteText } from '../sql/quote';
import { positionsOf } from './grid/grid';
import { castLiteral } from './json/literals';
import type { Evidence, Field, PlainCsv, Reading } from './model';
import type { Shape } from './values/shapes';

const NEEDS_REWRITE: readonly Shape[] = ['formatted', 'padded', 'marker', 'error', 'nan', 'infinity', 'doubtful'];
const LEAST_LINE_LIMIT = 2 ** 16;
const BUFFER = 2 ** 23;

function isPlain({ seen }: Field, { type, pinned, decimal, unguard }: Reading): boolean {
  if (type === 'VARCHAR') return !(unguard && seen.guarded);
  if (pinned || NEEDS_REWRITE.some((shape) => seen[shape])) return false;
  return !(decimal === ',' && seen['dot-three']) && !(seen.exponent && type !== 'DOUBLE');
}

/** Whether the engine, reading the file as it is, would get the very values that a rewrite gives. */
export function loadsAsItIs({ layout, fields }: Evidence, readings: readonly Reading[]): boolean {
  return layout.regular !== undefined && fields.every((field, i) => isPlain(field, readings[i]!));
}

function readCsv(path: string, types: readonly string[], size: number, longestLine: number, dialect: string): string {
  const columns = types.map((type, position) => `c${position}: ${quoteText(type)}`);
  const lineLimit = Math.max(LEAST_LINE_LIMIT, longestLine + 16);
  // The default buffer of 32 MB costs more to allocate than a small file does to read.
  const buffer = Math.max(lineLimit * 2, Math.min(size + 1, BUFFER));
  return `read_csv(${quoteText(path)}, auto_detect = false, columns = {${columns.join(', ')}}, quote = '"', escape = '"',
    max_line_size = ${lineLimit}, buffer_size = ${buffer}, compression = 'none', ${dialect})`;
}

const lineEnd = (end: string): string => `new_line = '${end === '\n' ? '\\n' : '\\r\\n'}'`;

/** A query with one column for each reading. */
export function selectAsItIs(path: string, size: number, evidence: Evidence, readings: readonly Reading[]): string {
  const { dialect, frame, regular } = evidence.layout;
  const positions = positionsOf(evidence);
  const types = frame!.names.map(() => 'VARCHAR');
  positions.forEach((position, i) => (types[position] = readings[i]!.type));
  const options = `delim = ${quoteText(dialect!.delimiter)}, header = ${frame!.header}, ${lineEnd(regular!)}`;
  const items = positions.map((position) => `c${position}`);
  return `SELECT ${items.join(', ')} FROM ${readCsv(path, types, size, evidence.longestLine, options)}`;
}

export function selectRewritten(path: string, { bytes, longestLine }: PlainCsv, readings: readonly Reading[]): string {
  const isNested = ({ fields, items }: Reading): boolean => (fields ?? items) !== undefined;
  const types = [...readings.map((reading) => (isNested(reading) ? 'VARCHAR' : reading.type)), 'VARCHAR'];
  const options = `delim = ',', header = false, allow_quoted_nulls = false, ${lineEnd('\n')}`;
  const items = readings.map((reading, i) => (isNested(reading) ? castLiteral(`c${i}`, reading) : `c${i}`));
  return `SELECT ${items.join(', ')} FROM ${readCsv(path, types, bytes.size, longestLine, options)}`;
}
