/** What a user's SQL may not do, refused with a reason before it runs. The engine enforces the same on its own. */
import type { MappedText } from './mapped-text';
import type { Reference } from './references';
import { ScriptError } from './script';
import { isQuery, verbOf } from './statements';
import { codeTokens, directlyInside, nameOf, nesting, stringOf, wordOf, words, type Token } from './tokens';

const PRIVATE_VERBS = words('create insert update delete merge alter drop truncate comment');
const REFUSED_VERBS = words(
  'attach detach use copy export import install force load pragma set reset call checkpoint vacuum analyze analyse prepare execute deallocate explain',
);
const FILE_READER =
  /^(read_(csv|json|ndjson|parquet|text|blob|xlsx|duckdb|avro)\w*|sniff_csv|glob|parquet_\w+|st_read\w*|(arrow|delta|iceberg|postgres|sqlite|mysql|pandas|seq)_scan\w*)$/;
const DATA_FILE = /[\\/]|\.(csv|tsv|parquet|jsonl?|ndjson|xlsx|gz)$/i;
const READS_BY_NAME = words('query_table histogram histogram_values');
const BEFORE_A_TABLE = words('from join lateral using pivot unpivot pivot_wider pivot_longer');
const ENGINE_CONTROL =
  /^((force_)?checkpoint|(en|dis)able_\w+|truncate_duckdb_logs|\w+_attach|json_execute_serialized_sql)$/;

/** Each execution is already all or nothing, and DuckDB could not copy the output out of an open transaction. */
export function isTransactionControl(statement: readonly Token[]): boolean {
  return ['begin', 'start', 'commit', 'end'].includes(verbOf(statement));
}

/** The token that opens a quote which is never closed. */
function unclosedQuote(statement: readonly Token[]): Token | undefined {
  const last = statement.at(-1);
  if (!last || !['string', 'quoted'].includes(last.type) || codeTokens(`${last.text} x`).length > 1) return undefined;
  // A later quote closes it by accident, and what that one quoted then follows with no space between.
  const runsOn = ({ type, text, end }: Token, at: number): boolean => {
    const next = statement[at + 1];
    return type === last.type && text.includes('\n') && next?.start === end && /^[\p{L}\d%_]/u.test(next.text);
  };
  return statement.find(runsOn) ?? last;
}

export function checkStatement(sql: MappedText, statement: readonly Token[]): void {
  const [first, second] = statement;
  if (!first) return;
  const refuse = (at: Token, cause: string, fix?: string): never => {
    throw new ScriptError(cause, sql.origin(at.start), { code: 'confined', fix, length: at.text.length });
  };

  const quote = unclosedQuote(statement);
  if (quote) refuse(quote, 'Parser Error: this quote is never closed.');
  let depth = 0;
  for (const token of statement) {
    if (token.type === 'operator' && token.text.includes('`'))
      refuse(token, 'Parser Error: backticks do not quote a name here.', 'Use double quotes: "order date".');
    if ((depth += nesting(token)) < 0) refuse(token, `Parser Error: this ${token.text} closes nothing.`);
  }
  const verb = verbOf(statement);
  const isVariable = ['set', 'reset'].includes(verb) && wordOf(second) === 'variable';
  const isSecret = statement
    .slice(1, 5)
    .some((token, i) => wordOf(token) === 'secret' && !['table', 'view', 'exists'].includes(wordOf(statement[i])));
  const reachesOut =
    (['create', 'drop'].includes(verb) && isSecret) || (verb === 'update' && wordOf(second) === 'extensions');
  if (reachesOut || (REFUSED_VERBS.has(verb) && !isVariable)) {
    const fix = 'SQL here reads its inputs and makes tables of its own; it reaches no file, network or setting.';
    refuse(first, `${reachesOut ? 'This statement' : verb.toUpperCase()} is not allowed.`, fix);
  }
  if (!isQuery(statement) && !isVariable && !PRIVATE_VERBS.has(verb) && !isTransactionControl(statement)) {
    refuse(
      first,
      `Parser Error: syntax error at or near "${first.text}".`,
      'A query starts with SELECT, WITH or FROM.',
    );
  }
}

function refuseFile(what: string, path: string | undefined, offset: number, length: number): never {
  throw new ScriptError(`${what} reads a file directly, so a change to that file would go unnoticed.`, offset, {
    code: 'confined',
    length,
    fix: `Make ${path ?? 'the file'} a source, and read it with ref().`,
    repairs: path && !path.includes('://') ? [{ type: 'make-source', path }] : [],
  });
}

export function checkReference(sql: MappedText, { type, name, start, end }: Reference): void {
  const path = name.join('.');
  if (type === 'file' || (type === 'name' && DATA_FILE.test(path)))
    refuseFile(`'${path}'`, path, sql.origin(start), end - start);
}

/** The name of the function that is called at `at`. `x GLOB (y)` is not a call. */
function calledAt(tokens: readonly Token[], at: number): string {
  const name = tokens[at + 1]?.text === '(' ? (nameOf(tokens[at])?.toLowerCase() ?? '') : '';
  const before = tokens[at - 1];
  const followsValue =
    before && (before.text === ')' || (before.type !== 'punctuation' && !BEFORE_A_TABLE.has(wordOf(before))));
  return name === 'glob' && followsValue ? '' : name;
}

/**
 * Refuses the call at `at` if it reaches outside, wherever it stands. For `query('...')` it gives the SQL inside,
 * which needs checking in turn.
 */
export function checkCall(sql: MappedText, tokens: readonly Token[], at: number): string | undefined {
  const [name, token, argument] = [calledAt(tokens, at), tokens[at], stringOf(tokens[at + 2])];
  if (!token || !name) return undefined;
  const details = { code: 'confined', length: token.text.length };
  if (FILE_READER.test(name)) refuseFile(`${name}()`, argument, sql.origin(token.start), details.length);
  if (ENGINE_CONTROL.test(name)) throw new ScriptError(`${name}() is not allowed.`, sql.origin(token.start), details);
  if (name !== 'query' || ['with', 'as', 'recursive'].includes(wordOf(tokens[at - 1]))) return undefined;
  if (argument !== undefined && tokens[at + 3]?.text === ')') return argument;
  throw new ScriptError(
    'query() takes one plain string here, so that what it reads is known.',
    sql.origin(token.start),
    details,
  );
}

/** The call that reads a table by a name which is not written out, if there is one. */
export function findComputedTable(tokens: readonly Token[]): Token | undefined {
  const hasMacro = tokens.some((token) => ['macro', 'function'].includes(wordOf(token)));
  return tokens.find((_, at) => {
    const name = calledAt(tokens, at);
    if (!READS_BY_NAME.has(name)) return false;
    const [argument, next] = [tokens[at + 2], tokens[at + 3]?.text ?? ''];
    // With one argument, histogram is the aggregate.
    if (name === 'histogram' && !directlyInside(tokens, at + 1).some(({ text }) => text === ',')) return false;
    const isWritten = /^[\w.]+$/.test(stringOf(argument) ?? (hasMacro ? '' : wordOf(argument)));
    return !isWritten || ![',', ')'].includes(next);
  });
}
