/** Turns a part of some SQL into SQL that runs by itself and gives that part's rows. */
import { quoteName } from '../sql/quote';
import { outline, partsOf, startsQuery, type LocalTable, type Query, type Span } from './outline';
import { scopeAt, type Catalog, type Scope } from './scope';

export interface Fragment {
  title: string;
  sql: string;
  /** Finds the same CTE again after an edit: its name, and its place among those of that name. */
  cte?: { name: string; nth: number };
}

const NO_PROJECT: Catalog = { resolve: () => undefined, columnsOf: () => undefined };

function ctesIn(query: Query): LocalTable[] {
  const nested = query.selects.flatMap((select) => select.subqueries.flatMap(ctesIn));
  return [...query.ctes.flatMap((cte) => [cte, ...ctesIn(cte.query)]), ...nested];
}

/** Every CTE, each before those inside it. */
export function ctesOf(sql: string): LocalTable[] {
  return outline(sql).flatMap((statement) => ctesIn(statement.query));
}

/** Puts a query after the statements and inside the WITH clauses that it can see. */
export function inScope(sql: string, { withs, statementStart }: Scope, query: string): string {
  const wrapped = withs.reduceRight((inner, { recursive, ctes }) => {
    const list = ctes.map(({ start, end }) => sql.slice(start, end)).join(',\n');
    return `WITH ${recursive ? 'RECURSIVE ' : ''}${list}\nFROM (${inner}\n)`;
  }, query);
  return sql.slice(0, statementStart) + wrapped;
}

function cteFragment(sql: string, cte: LocalTable): Fragment {
  const scope = scopeAt(sql, cte.query.start, NO_PROJECT);
  const seesItself = scope.withs.findIndex(({ ctes }) => ctes.some(({ start }) => start === cte.start));
  const around = scope.withs.filter(({ ctes }) => ctes.every(({ start }) => start <= cte.start));
  const withs = seesItself < 0 ? [...around, { recursive: false, ctes: [cte] }] : around;
  const name = cte.name.text;
  const nth = ctesOf(sql).filter((other) => other.name.text === name && other.start < cte.start).length;
  return { title: name, sql: inScope(sql, { ...scope, withs }, `FROM ${quoteName(name)}`), cte: { name, nth } };
}

export function findCteFragment(sql: string, { name, nth }: Required<Fragment>['cte']): Fragment | undefined {
  const cte = ctesOf(sql).filter((each) => each.name.text === name)[nth];
  return cte && cteFragment(sql, cte);
}

/** The text of a clause of the query that the scope is in, with its keyword; '' when there is none. */
export function clauseText(sql: string, scope: Scope, keyword: string): string {
  const parts = scope.select?.clauses.get(keyword) ?? [];
  return parts[0] ? `\n${keyword} ${sql.slice(parts[0].start, parts.at(-1)?.end)}` : '';
}

/** A selected query, table or expression; with nothing selected, the CTE that the cursor is in. */
export function fragmentAt(sql: string, { start, end }: Span): Fragment | undefined {
  const text = sql.slice(start, end).replace(/[\s,;]+$/, '');
  const parts = partsOf(text);
  if (!parts[0]) {
    const cte = ctesOf(sql).findLast((each) => each.start <= start && start <= each.end);
    return cte && cteFragment(sql, cte);
  }
  const from = start + parts[0].start;
  const declared = ctesOf(sql).find((cte) => cte.start === from);
  if (declared && end <= declared.end + 1) return cteFragment(sql, declared);

  const scope = scopeAt(sql, from, NO_PROJECT);
  if (startsQuery(parts)) return { title: 'Selection', sql: inScope(sql, scope, text) };
  const within = (keyword: string): boolean => scope.select?.clauses.get(keyword)?.some(isAround) ?? false;
  const isAround = (part: Span): boolean => part.start <= from && from < part.end;
  const table = scope.relations.find(({ item }) => item.table && from <= item.table.start && item.table.end <= end);
  if (table && within('from')) return { title: 'Selection', sql: inScope(sql, scope, `FROM ${text}`) };

  // An expression is worked out over the rows that reach it, so a filter is not applied to its own condition.
  const filter = within('from') || within('where') ? '' : clauseText(sql, scope, 'where');
  const query = `SELECT ${text}${clauseText(sql, scope, 'from')}${filter}`;
  return { title: 'Selection, before any grouping', sql: inScope(sql, scope, query) };
}
