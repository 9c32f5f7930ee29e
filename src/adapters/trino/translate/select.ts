/** What DuckDB allows in a SELECT and Trino does not: aliases in every clause, GROUP BY ALL and QUALIFY. */
import { calledName, type Context } from './expressions';
import { AGGREGATES, WINDOW_FUNCTIONS } from './functions';
import {
  at,
  bareName,
  isSet,
  isTree,
  listAt,
  mapValues,
  nameAt,
  objectsIn,
  raw,
  toSql,
  Untranslatable,
  type Tree,
} from './tree';

const JOINS = ['Inner', 'Left', 'Right', 'Full', 'Cross', 'Implicit'];
const KEEP = 'freshet_qualifies';

const isOwnScope = (tree: Tree): boolean => !('select' in tree);

/** Every name that might be a column of what this SELECT reads. */
function namesInScope(select: Tree, statement: Tree, { columns }: Context): Set<string> {
  const names = new Set(columns.map(({ name }) => name.toLowerCase()));
  const ctes = [...objectsIn(statement)].flatMap((tree) => listAt(tree, 'ctes'));
  const sources = new Set<unknown>([select.from, select.joins]);
  for (const source of sources) {
    for (const tree of objectsIn(source)) {
      const defined = [at(tree, 'alias', 'alias'), ...listAt(tree, 'column_aliases'), ...listAt(tree, 'columns')];
      for (const name of defined) names.add(nameAt(name) ?? '');
      for (const cte of ctes)
        if (nameAt(cte, 'alias') === at<string>(tree, 'table', 'name', 'name')?.toLowerCase()) sources.add(cte);
    }
  }
  return names;
}

function aggregates(item: Tree): boolean {
  return [...objectsIn(item, isOwnScope)].some(
    (tree) => 'window_function' in tree || calledName(tree.function ?? tree.aggregate_function) in AGGREGATES,
  );
}

/** Writes out each use of an alias. A name that may also be a column is left alone: there both engines take the column. */
function expandAliases(select: Tree, columnNames: ReadonlySet<string>): Tree {
  const aliases = new Map<string | undefined, unknown>();
  const expand = (value: unknown): unknown =>
    isTree(value) && !isOwnScope(value) ? value : (aliases.get(bareName(value)) ?? mapValues(value, expand));
  const expressions = listAt(select, 'expressions').map((item) => {
    const expanded = expand(item) as Tree;
    const name = nameAt(item, 'alias', 'alias');
    // The node that `expand` gave may be wrapped in brackets, which would cost the column its name.
    const named =
      bareName(item) !== undefined && expanded.paren
        ? { alias: { this: expanded, alias: at(item, 'column', 'name'), column_aliases: [] } }
        : expanded;
    if (name && !columnNames.has(name)) aliases.set(name, { paren: { this: at(expanded, 'alias', 'this') } });
    return named;
  });

  const hasStar = expressions.some((item) => 'star' in item);
  const position = (index: number): Tree => raw(String(index + 1));
  const groupBy = at(select, 'group_by');
  if (groupBy?.all && hasStar) throw new Untranslatable('GROUP BY ALL with *', 'group');
  const groups = groupBy?.all
    ? expressions.flatMap((item, index) =>
        aggregates(item) || ![...objectsIn(item)].some((tree) => 'column' in tree && isTree(tree.column))
          ? []
          : position(index),
      )
    : listAt(groupBy, 'expressions').map((group) => {
        const index =
          aliases.has(bareName(group)) && !hasStar
            ? expressions.findLastIndex((item) => nameAt(item, 'alias', 'alias') === bareName(group))
            : -1;
        return index >= 0 ? position(index) : expand(group);
      });
  return {
    ...select,
    expressions,
    where_clause: expand(select.where_clause),
    group_by: groups.length > 0 ? { ...groupBy, all: null, expressions: groups } : null,
    having: expand(select.having),
    qualify: expand(select.qualify),
  };
}

function checkSelect(select: Tree, columnNames: ReadonlySet<string>): void {
  const items = listAt(select, 'expressions');
  for (const join of listAt(select, 'joins')) {
    const kind = String(join.kind);
    if (!JOINS.includes(kind))
      throw new Untranslatable(`${kind.replace(/(?<=.)[A-Z]/g, ' $&').toUpperCase()} JOIN`, 'join');
    // Trino moves the shared columns to the front.
    if (isSet(join.using) && items.some((item) => 'star' in item))
      throw new Untranslatable('* with JOIN ... USING', 'using');
  }
  const aliases = items.flatMap((item) => nameAt(item, 'alias', 'alias') ?? []).filter((name) => columnNames.has(name));
  for (const order of listAt(select, 'order_by', 'expressions').filter((item) => bareName(item.this) === undefined)) {
    const both = [...objectsIn(order, isOwnScope)].map(bareName).find((name) => name && aliases.includes(name));
    if (both)
      throw new Untranslatable(`ORDER BY an expression of ${both}, which is both a column and an alias`, 'order');
  }
}

/** Writes each named window out where it is used. */
function inlineWindows(select: Tree): Tree {
  function inline(value: unknown): unknown {
    if (isTree(value) && !isOwnScope(value)) return value;
    const name = nameAt(value, 'window_name');
    const named = name && listAt(select, 'windows').find((window) => nameAt(window, 'name') === name);
    if (!named) return mapValues(value, inline);
    const own = Object.entries(value as Tree).filter(([key, part]) => key !== 'window_name' && isSet(part));
    return { ...(at(named, 'spec') as Tree), ...Object.fromEntries(own) };
  }
  return mapValues({ ...select, windows: null }, inline) as Tree;
}

/** A table in the lake has no order of its own for these to go by. */
function checkOrdered(select: Tree, isRead: boolean): void {
  if ((select.limit || select.offset) && !select.order_by && !isRead)
    throw new Untranslatable('LIMIT with no ORDER BY', 'limit');
  for (const { window_function: call } of objectsIn(Object.values(select), isOwnScope)) {
    const seesOrder = WINDOW_FUNCTIONS.has(calledName(at(call, 'this', 'function'))) || at(call, 'over', 'frame');
    if (seesOrder && !isSet(at(call, 'over', 'order_by')))
      throw new Untranslatable('a window with no ORDER BY', 'over');
  }
}

/** The transpiler's own rewrite of QUALIFY leaks its extra column into `*`, and applies LIMIT before the filter. */
function withoutQualify(select: Tree): Tree {
  const tail = { with: null, distinct: false, order_by: null, limit: null, offset: null };
  const condition = raw(`(${toSql(at(select, 'qualify', 'this'))}) AS ${KEEP}`);
  const inner = toSql({
    select: { ...select, ...tail, qualify: null, expressions: [...listAt(select, 'expressions'), condition] },
  });
  const kept = `TABLE(exclude_columns(input => TABLE(SELECT * FROM (${inner}) WHERE ${KEEP}), columns => DESCRIPTOR(${KEEP})))`;
  const rows = select.distinct ? `(SELECT DISTINCT * FROM ${kept})` : kept;
  const body = { joins: [], where_clause: null, group_by: null, having: null, qualify: null, distinct: false };
  return { ...select, ...body, expressions: [raw('*')], from: { expressions: [raw(rows)] } };
}

/** `isRead` says that its rows go to a reader, who sees their order. */
export function rewriteSelect(fields: Tree, statement: Tree, isRead: boolean, context: Context): Tree {
  const select = inlineWindows(isRead || fields.limit || fields.offset ? fields : { ...fields, order_by: null });
  const columnNames = namesInScope(select, statement, context);
  checkSelect(select, columnNames);
  checkOrdered(select, isRead);
  const rewritten = mapValues(expandAliases(select, columnNames), context.rewrite) as Tree;
  return { select: rewritten.qualify ? withoutQualify(rewritten) : rewritten };
}
