/** As much of a query's structure as it takes to follow its columns and to measure its joins. */

/** Offsets in the statement's text. */
export interface Span {
  start: number;
  end: number;
}

/** What an expression reads. How it combines those things is not kept. */
export interface Expression extends Span {
  /** Each dotted name, in parts. */
  names: string[][];
  subqueries: { query: Query; onlyRows: boolean }[];
  calls: Call[];
  /** The named windows that it uses. */
  windows: string[];
  /** Set when the whole expression is one dotted name. */
  name?: string[];
  /** Set when the whole expression is a whole number. */
  position?: number;
}

export interface Call {
  /** In lower case. */
  name: string;
  distinct: boolean;
  windowed: boolean;
  firstArgument?: Expression;
}

export interface Star {
  type: 'star';
  table?: string;
  exclude: string[][];
  replace: { name: string; expression: Expression }[];
  rename: { name: string[]; to: string }[];
}

export type Item = Star | { type: 'expression'; expression: Expression; alias?: string };

export interface Join {
  /** Where its keywords start. */
  start: number;
  kind: 'inner' | 'left' | 'right' | 'full' | 'cross' | 'comma' | 'semi' | 'anti' | 'positional';
  asOf: boolean;
  natural: boolean;
  on?: Expression;
  using: string[];
}

export type Rowset =
  | { type: 'table'; name: string[] }
  | { type: 'subquery'; query: Query }
  | { type: 'function'; name: string; arguments: Expression };

/** One table of a FROM clause. The span covers it and its alias. */
export interface Source extends Span {
  rowset: Rowset;
  /** Its alias, or else its own name. */
  label?: string;
  columnAliases: string[];
  /** How it is joined to the tables before it. */
  join?: Join;
}

export interface Select {
  type: 'select';
  distinct: boolean;
  distinctOn: Expression[];
  items: Item[];
  sources: Source[];
  /** The FROM clause, without its keyword. */
  from: Span;
  where?: Expression;
  groupBy: Expression[] | 'all';
  having?: Expression;
  qualify?: Expression;
  windows: Map<string, Expression>;
}

export interface SetOperation {
  type: 'union' | 'intersect' | 'except';
  all: boolean;
  byName: boolean;
  left: QueryBody;
  right: QueryBody;
}

export type QueryBody = Select | SetOperation | Query | { type: 'values'; rows: Expression[][] };

/** A common table expression, or a table or view that a script creates. */
export interface NamedQuery {
  name: string;
  columnAliases: string[];
  query: Query;
}

export interface Query {
  type: 'query';
  recursive: boolean;
  ctes: (NamedQuery & Span)[];
  body: QueryBody;
  orderBy: Expression[] | 'all';
  limits: Expression[];
}

/** SQL that is valid, perhaps, but that cannot be followed with certainty. The message says what it is. */
export class Unfollowable extends Error {}
