/** Polyglot's syntax tree, in which a node is `{kind: fields}`, and the parts of it that may be translated. */
import { generate, Dialect } from '@polyglot-sql/sdk';
import { words } from '../../../core/sql/tokens';

export type Tree = Readonly<Record<string, unknown>>;

/** Something that is not known to mean the same on Trino. */
export class Untranslatable extends Error {
  /** A word to look for in the SQL, to place the error. */
  readonly word: string;

  constructor(what: string, word = what) {
    super(what);
    this.word = word;
  }
}

const KINDS = `select union except intersect subquery values table alias star column literal boolean null interval paren raw
  add sub mul div mod neg concat eq neq lt lte gt gte null_safe_eq null_safe_neq and or not is_null is_true is_false
  between in exists like i_like case cast extract function aggregate_function window_function`;
const FIELDS = `this left right name quoted expressions from joins on using kind where_clause group_by all having qualify order_by
  desc nulls_first limit offset distinct with ctes columns column_aliases windows spec over window_name partition_by frame start
  end Preceding Following args filter low high query operand whens else_ to field literal_type value unit type schema no_parens sql`;
// These only record how the SQL was written.
const SPELLING =
  words(`span alias_explicit_as alias_keyword alias_first double_colon_syntax nesting_group use_inner_keyword use_outer_keyword
  kind_text start_side_text end_side_text explicit_asc postfix_form use_plural inferred_type`);
const ALLOWED = words(`${KINDS} ${FIELDS}`);

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isSet(value: unknown): boolean {
  return value != null && value !== false && !(Array.isArray(value) && value.length === 0);
}

/** What is at the end of a path of keys. */
export function at<T = Tree>(value: unknown, ...path: string[]): T | undefined {
  return (path.reduce((inner, key) => (isTree(inner) ? inner[key] : undefined), value) ?? undefined) as T | undefined;
}

export function listAt(value: unknown, ...path: string[]): Tree[] {
  return at<Tree[]>(value, ...path) ?? [];
}

/** The name in an identifier, in lower case. */
export function nameAt(value: unknown, ...path: string[]): string | undefined {
  return at<string>(value, ...path, 'name')?.toLowerCase();
}

/** The name of a column that is written without its table. */
export function bareName(node: unknown): string | undefined {
  return at(node, 'column', 'table') ? undefined : nameAt(node, 'column', 'name');
}

/** Every object in a tree, from the top, not looking inside those that `enter` turns down. */
export function* objectsIn(value: unknown, enter: (tree: Tree) => boolean = () => true): Generator<Tree> {
  if (isTree(value)) yield value;
  if (!Array.isArray(value) && !(isTree(value) && enter(value))) return;
  for (const inner of Object.values(value)) yield* objectsIn(inner, enter);
}

export function mapValues(value: unknown, change: (inner: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  return isTree(value) ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, change(inner)])) : value;
}

/** Refuses every kind of node and every option that is not on the lists above. */
export function checkSyntax(value: unknown): void {
  if (Array.isArray(value)) return value.forEach(checkSyntax);
  if (!isTree(value)) return;
  if ('star' in value && isSet(at(value, 'star', 'except'))) throw new Untranslatable('EXCLUDE');
  for (const [key, inner] of Object.entries(value)) {
    // A cast's type has a check of its own.
    if (!isSet(inner) || SPELLING.has(key) || key === 'to') continue;
    if (!ALLOWED.has(key)) throw new Untranslatable(key.replaceAll('_', ' ').toUpperCase(), key.split('_')[0]);
    checkSyntax(inner);
  }
}

export function raw(sql: string): Tree {
  return { raw: { sql } };
}

export function toSql(node: unknown): string {
  const { sql, error } = generate([node] as Parameters<typeof generate>[0], Dialect.Trino);
  if (!sql?.[0]) throw new Untranslatable(`this SQL (${error})`);
  return sql[0];
}
