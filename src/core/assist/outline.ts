/** The shape of SQL that may be half typed: its statements, CTEs, select lists and FROM items. It accepts any text. */
import { codeTokens, nameOf, nesting, stringOf, wordOf, words, type Token } from '../sql/tokens';

export interface Span {
  start: number;
  end: number;
}

/** A token, or a pair of brackets with what is between them. */
export interface Part extends Span {
  token: Token;
  inside?: Part[];
}

export interface Name extends Span {
  text: string;
}

/** A CTE, or a table or view that an earlier statement creates. */
export interface LocalTable extends Span {
  name: Name;
  columnNames: Name[];
  query: Query;
}

export interface FromItem {
  /** `orders`, `source.orders`, or what a `ref()` holds. */
  table?: Name & { isRef: boolean };
  query?: Query;
  alias?: Name;
  columnNames: Name[];
}

export interface Select extends Span {
  items: Part[][];
  from: FromItem[];
  /** The parts after each clause's keyword. */
  clauses: Map<string, Part[]>;
  subqueries: Query[];
}

export interface Query extends Span {
  recursive: boolean;
  ctes: LocalTable[];
  /** Several when they are joined by UNION and its kin. */
  selects: Select[];
}

export interface OutlinedStatement extends Span {
  query: Query;
  creates?: LocalTable;
}

const MAX_DEPTH = 100;
const QUERY_STARTS = words('select from with values pivot unpivot');
const SET_OPERATORS = words('union intersect except');
const CLAUSES = words('select from where group having window qualify order limit offset');
const JOIN_WORDS = words('on using inner left right full outer cross natural asof semi anti positional tablesample');

export function covers({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

export function keywordOf(part: Part | undefined): string {
  return wordOf(part?.token);
}

export function nameAt(part: Part | undefined): Name | undefined {
  const text = nameOf(part?.token);
  return part && text !== undefined ? { text, start: part.start, end: part.end } : undefined;
}

export function namesIn(parts: readonly Part[] = []): Name[] {
  return parts.flatMap((part) => nameAt(part) ?? []);
}

export function startsQuery(parts: readonly Part[]): boolean {
  const [first, second] = parts;
  if (!first?.inside) return QUERY_STARTS.has(keywordOf(first));
  return (!second || SET_OPERATORS.has(keywordOf(second))) && startsQuery(first.inside);
}

export function partsOf(sql: string): Part[] {
  const top: Part[] = [];
  const open: Part[] = [];
  for (const token of codeTokens(sql)) {
    const closed = nesting(token) < 0 ? open.pop() : undefined;
    if (closed) closed.end = token.end;
    else {
      const opens = nesting(token) > 0 && open.length < MAX_DEPTH;
      const part: Part = { token, start: token.start, end: opens ? sql.length + 1 : token.end };
      (open.at(-1)?.inside ?? top).push(part);
      if (opens) open.push(Object.assign(part, { inside: [] }));
    }
  }
  return top;
}

/** The runs of parts between separators, each with all the room that it has in `span`. */
function split(parts: Part[], span: Span, separates: (part: Part) => boolean): (Span & { parts: Part[] })[] {
  let run = { ...span, parts: [] as Part[] };
  const runs = [run];
  for (const part of parts) {
    if (!separates(part)) run.parts.push(part);
    else {
      run.end = part.start;
      runs.push((run = { start: part.end, end: span.end, parts: [] }));
    }
  }
  return runs;
}

function listed(parts: Part[], separates: (part: Part) => boolean = () => false): Part[][] {
  const runs = split(parts, { start: 0, end: 0 }, (part) => part.token.text === ',' || separates(part));
  return runs.map((run) => run.parts).filter((run) => run.length > 0);
}

function bracketedQuery(part: Part): Query {
  return outlineQuery(part.inside ?? [], { start: part.start + 1, end: part.end - 1 });
}

function subqueriesIn(parts: Part[]): Query[] {
  return parts.flatMap((part) => {
    if (!part.inside) return [];
    return startsQuery(part.inside) ? [bracketedQuery(part)] : subqueriesIn(part.inside);
  });
}

function fromItem(written: Part[], subqueries: Query[]): FromItem {
  const parts = written.filter((part) => keywordOf(part) !== 'lateral');
  const prefix = parts[1]?.token.text === ':' ? nameAt(parts.splice(0, 2)[0]) : undefined;
  const first = parts.shift();
  const item: FromItem = { columnNames: [] };
  const name = nameAt(first);
  if (first?.inside) item.query = subqueries.find((query) => query.start === first.start + 1);
  else if (parts[0]?.inside) {
    const argument = parts.shift()?.inside?.[0];
    const text = keywordOf(first) === 'ref' ? (stringOf(argument?.token) ?? nameOf(argument?.token)) : undefined;
    if (argument && text !== undefined) item.table = { text, start: argument.start, end: argument.end, isRef: true };
  } else if (name) {
    const last = parts[0]?.token.text === '.' ? nameAt(parts.splice(0, 2)[1]) : undefined;
    item.table = { ...name, ...(last && { text: `${name.text}.${last.text}`, end: last.end }), isRef: false };
  }
  if (keywordOf(parts[0]) === 'as') parts.shift();
  item.alias = prefix ?? (JOIN_WORDS.has(keywordOf(parts[0])) ? undefined : nameAt(parts[0]));
  if (item.alias) item.columnNames = namesIn(parts[1]?.inside);
  return item;
}

function outlineSelect(parts: Part[], { start, end }: Span): Select {
  const clauses = new Map<string, Part[]>();
  let clause: Part[] = [];
  for (const [at, part] of parts.entries()) {
    const word = keywordOf(part);
    const before = parts[at - 1];
    // `o.order` is a column, and `IS DISTINCT FROM` is a comparison.
    const inName = before?.token.text === '.' && before.end === part.start;
    const compares = word === 'from' && keywordOf(before) === 'distinct' && keywordOf(parts[at - 2]) !== 'select';
    const opens = word === 'pivot' || word === 'unpivot' ? at === 0 && 'from' : CLAUSES.has(word) && word;
    if (opens && !inName && !compares && !clauses.has(opens)) clauses.set(opens, (clause = []));
    else clause.push(part);
  }
  const subqueries = subqueriesIn(parts);
  const from = listed(clauses.get('from') ?? [], (part) => keywordOf(part) === 'join');
  const list = clauses.get('select') ?? [];
  const skipped = keywordOf(list[0]) === 'distinct' ? (keywordOf(list[1]) === 'on' ? 3 : 1) : 0;
  const items = listed(list.slice(skipped));
  return { start, end, clauses, subqueries, items, from: from.map((item) => fromItem(item, subqueries)) };
}

function outlineQuery(parts: Part[], span: Span): Query {
  const ctes: LocalTable[] = [];
  const hasCtes = keywordOf(parts[0]) === 'with';
  const recursive = hasCtes && keywordOf(parts[1]) === 'recursive';
  let at = Number(hasCtes) + Number(recursive);
  for (let name = hasCtes ? nameAt(parts[at]) : undefined; name;) {
    const body = parts.findIndex(
      (part, i) => i > at && part.inside && ['as', 'materialized'].includes(keywordOf(parts[i - 1])),
    );
    const part = parts[body];
    if (!part) break;
    const columnNames = namesIn(parts[at + 1]?.inside);
    ctes.push({ name, columnNames, query: bracketedQuery(part), start: name.start, end: part.end });
    at = body + 1;
    name = parts[at]?.token.text === ',' ? nameAt(parts[(at += 1)]) : undefined;
  }
  const rest = { start: ctes.at(-1)?.end ?? span.start, end: span.end };
  const branches = split(parts.slice(at), rest, (part) => SET_OPERATORS.has(keywordOf(part)));
  const selects = branches.map((branch) => outlineSelect(branch.parts, branch));
  return { start: span.start, end: span.end, recursive, ctes, selects };
}

export function outline(sql: string): OutlinedStatement[] {
  const statements = split(partsOf(sql), { start: 0, end: sql.length }, (part) => part.token.text === ';');
  return statements.map(({ parts, start, end }) => {
    const as = keywordOf(parts[0]) === 'create' ? parts.findIndex((part) => keywordOf(part) === 'as') : -1;
    const query = outlineQuery(parts.slice(as + 1), { start, end });
    const head = parts.slice(0, Math.max(as, 0));
    const name = namesIn(head).at(-1);
    if (!name || !head.some((part) => ['table', 'view'].includes(keywordOf(part)))) return { start, end, query };
    return { start, end, query, creates: { name, columnNames: namesIn(head.at(-1)?.inside), query, start, end } };
  });
}
