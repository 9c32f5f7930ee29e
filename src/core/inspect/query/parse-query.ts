import { Cursor } from './cursor';
import { ExpressionParser, skipDirection } from './parse-expression';
import { Unfollowable } from './syntax';
import type { Expression, Item, Join, NamedQuery, Query, QueryBody, Rowset, Select, Source, Star } from './syntax';

function expression(cursor: Cursor, what?: 'window' | 'arguments'): Expression {
  return new ExpressionParser(cursor, query).read(what);
}

function expressions(cursor: Cursor): Expression[] {
  return cursor.list(() => expression(cursor));
}

function columnAliases(cursor: Cursor): string[] {
  return cursor.sees('(') ? cursor.bracketed(() => cursor.list(() => cursor.name())) : [];
}

function star(cursor: Cursor, table: string | undefined): Star {
  const modifier = <T>(keyword: string, item: () => T): T[] => {
    if (!cursor.take(keyword)) return [];
    return cursor.sees('(') ? cursor.bracketed(() => cursor.list(item)) : [item()];
  };
  const alias = (): string => cursor.alias() ?? cursor.fail();
  return {
    type: 'star',
    table,
    exclude: modifier('exclude', () => cursor.dottedName()),
    replace: modifier('replace', () => ({ expression: expression(cursor), name: alias() })),
    rename: modifier('rename', () => ({ name: cursor.dottedName(), to: alias() })),
  };
}

function item(cursor: Cursor): Item {
  if (cursor.take('*')) return star(cursor, undefined);
  if (cursor.text(1) === '.' && cursor.text(2) === '*') {
    const table = cursor.name();
    cursor.expect('.', '*');
    return star(cursor, table);
  }
  const leading = cursor.leadingAlias();
  return { type: 'expression', expression: expression(cursor), alias: leading ?? cursor.alias() };
}

function rowset(cursor: Cursor): Rowset {
  if (cursor.sees('(')) return { type: 'subquery', query: cursor.bracketed(() => query(cursor)) };
  const name = cursor.dottedName();
  if (!cursor.sees('(')) return { type: 'table', name };
  const given = cursor.bracketed(() => expression(cursor, 'arguments'));
  return { type: 'function', name: name.join('.').toLowerCase(), arguments: given };
}

function source(cursor: Cursor): Source {
  cursor.take('lateral');
  const { start } = cursor;
  const leading = cursor.leadingAlias();
  const rows = rowset(cursor);
  const ownName = rows.type === 'table' ? rows.name.at(-1) : rows.type === 'function' ? rows.name : undefined;
  const label = leading ?? cursor.alias() ?? ownName;
  return { start, rowset: rows, label, columnAliases: columnAliases(cursor), end: cursor.end };
}

function joinKeywords(cursor: Cursor): Join | undefined {
  const [start, at] = [cursor.start, cursor.at];
  if (cursor.take(',')) return { start, kind: 'comma', asOf: false, natural: false, using: [] };
  const [natural, asOf] = [cursor.take('natural'), cursor.take('asof')];
  const kind = cursor.takeOneOf('inner', 'left', 'right', 'full', 'cross', 'semi', 'anti', 'positional') ?? 'inner';
  cursor.take('outer');
  if (cursor.take('join')) return { start, kind, asOf, natural, using: [] };
  return cursor.at === at ? undefined : cursor.fail();
}

function fromClause(cursor: Cursor): Pick<Select, 'sources' | 'from'> {
  const { start } = cursor;
  const sources = [source(cursor)];
  for (let join = joinKeywords(cursor); join; join = joinKeywords(cursor)) {
    sources.push({ ...source(cursor), join });
    if (cursor.take('on')) join.on = expression(cursor);
    else if (cursor.text(1) === '(' && cursor.take('using')) join.using = columnAliases(cursor);
  }
  return { sources, from: { start, end: cursor.end } };
}

/** ROLLUP, CUBE and GROUPING SETS read as calls, which name the same columns. */
function grouping(cursor: Cursor): Select['groupBy'] {
  if (cursor.take('all')) return 'all';
  return cursor.list(() => {
    cursor.take('grouping', 'sets');
    return expression(cursor);
  });
}

function select(cursor: Cursor): Select {
  let from = cursor.take('from') ? fromClause(cursor) : undefined;
  let items: Item[] = [{ type: 'star', exclude: [], replace: [], rename: [] }];
  let distinct = false;
  let distinctOn: Expression[] = [];
  if (cursor.take('select')) {
    if (cursor.take('distinct', 'on')) distinctOn = cursor.bracketed(() => expressions(cursor));
    else distinct = cursor.takeOneOf('distinct', 'all') === 'distinct';
    items = cursor.list(() => item(cursor));
    from ??= cursor.take('from') ? fromClause(cursor) : { sources: [], from: { start: 0, end: 0 } };
  }
  if (!from) cursor.fail();
  const clause = (keyword: string): Expression | undefined => (cursor.take(keyword) ? expression(cursor) : undefined);
  const window = (): [string, Expression] => {
    const name = cursor.name().toLowerCase();
    cursor.expect('as');
    return [name, expression(cursor, 'window')];
  };
  return {
    type: 'select',
    distinct,
    distinctOn,
    items,
    ...from,
    where: clause('where'),
    groupBy: cursor.take('group', 'by') ? grouping(cursor) : [],
    having: clause('having'),
    windows: new Map(cursor.take('window') ? cursor.list(window) : []),
    qualify: clause('qualify'),
  };
}

function term(cursor: Cursor): QueryBody {
  if (cursor.sees('(')) return cursor.bracketed(() => query(cursor));
  if (!cursor.take('values')) return select(cursor);
  return { type: 'values', rows: cursor.list(() => cursor.bracketed(() => expressions(cursor))) };
}

function chain(cursor: Cursor, types: ('union' | 'intersect' | 'except')[], operand: () => QueryBody): QueryBody {
  let left = operand();
  for (let type = cursor.takeOneOf(...types); type; type = cursor.takeOneOf(...types)) {
    const all = cursor.takeOneOf('all', 'distinct') === 'all';
    left = { type, all, byName: cursor.take('by', 'name'), left, right: operand() };
  }
  return left;
}

function cte(cursor: Cursor): Query['ctes'][number] {
  const head = { start: cursor.start, name: cursor.name(), columnAliases: columnAliases(cursor) };
  cursor.expect('as');
  if (!cursor.take('materialized')) cursor.take('not', 'materialized');
  return { ...head, query: cursor.bracketed(() => query(cursor)), end: cursor.end };
}

function ordering(cursor: Cursor): Query['orderBy'] {
  const key = (): Expression | undefined => {
    const read = cursor.take('all') ? undefined : expression(cursor);
    skipDirection(cursor);
    return read;
  };
  const keys = cursor.list(key).filter((read) => read !== undefined);
  return keys.length > 0 ? keys : 'all';
}

function query(cursor: Cursor): Query {
  return cursor.nested(() => {
    const hasCtes = cursor.take('with');
    const recursive = hasCtes && cursor.take('recursive');
    const ctes = hasCtes ? cursor.list(() => cte(cursor)) : [];
    const body = chain(cursor, ['union', 'except'], () => chain(cursor, ['intersect'], () => term(cursor)));
    const orderBy = cursor.take('order', 'by') ? ordering(cursor) : [];
    const limits: Expression[] = [];
    while (cursor.takeOneOf('limit', 'offset')) limits.push(expression(cursor));
    return { type: 'query', recursive, ctes, body, orderBy, limits };
  });
}

/** A query, with a name when the statement keeps it as a table or view. Anything else is `Unfollowable`. */
export function parseStatement(sql: string): Omit<NamedQuery, 'name'> & { name?: string } {
  const cursor = new Cursor(sql);
  let head: { name?: string; columnAliases: string[] } = { columnAliases: [] };
  if (cursor.take('create')) {
    cursor.take('or', 'replace');
    cursor.takeOneOf('temp', 'temporary');
    if (!cursor.takeOneOf('table', 'view')) throw new Unfollowable(`CREATE ${cursor.text().toUpperCase()}`);
    head = { name: cursor.name(), columnAliases: columnAliases(cursor) };
    cursor.expect('as');
  }
  const parsed = query(cursor);
  cursor.take(';');
  return cursor.peek() ? cursor.fail() : { ...head, query: parsed };
}
