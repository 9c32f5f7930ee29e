/** What a user's SQL may not do, refused with a reason before it runs. The engine enforces the same on its own. */
import type { MappedText } from './mapped-text';
import type { Reference } from './references';
import { ScriptError } from './script';
import { isQuery, verbOf } from './statements';
import { codeTokens, nesting, stringOf, wordOf, words, type Token } from './tokens';

const PRIVATE_VERBS = words('create insert update delete merge alter drop truncate comment');
const REFUSED_VERBS = words(
  'attach detach use copy export import install force load pragma set reset call checkpoint vacuum analyze analyse prepare execute deallocate explain',
);
const FILE_READER =
  /^(read_(csv|json|ndjson|parquet|text|blob|xlsx|duckdb|avro)\w*|sniff_csv|glob|parquet_\w+|st_read\w*|\w+_scan)$/;
const ENGINE_CONTROL =
  /^((force_)?checkpoint|(en|dis)able_\w+|truncate_duckdb_logs|\w+_attach|json_execute_serialized_sql)$/;

/** Each execution is already all or nothing, and DuckDB could not copy the output out of an open transaction. */
export function isTransactionControl(statement: readonly Token[]): boolean {
  return ['begin', 'start', 'commit', 'end'].includes(verbOf(statement));
}

export function checkStatement(sql: MappedText, statement: readonly Token[]): void {
  const [first, second] = statement;
  if (!first) return;
  const refuse = (at: Token, cause: string, fix?: string): never => {
    throw new ScriptError(cause, sql.origin(at.start), { code: 'confined', fix, length: at.text.length });
  };

  let depth = 0;
  for (const token of statement) {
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

/** Refuses a table that is really a file. It gives the SQL inside `query('...')`, which needs checking in turn. */
export function checkReference(sql: MappedText, { type, name, start, end }: Reference): string | undefined {
  const last = name.at(-1)?.toLowerCase() ?? '';
  const details = { code: 'confined', length: end - start };
  const callArguments = (): Token[] => codeTokens(sql.text.slice(end)).slice(1);

  if (type === 'file' || (type === 'function' && FILE_READER.test(last))) {
    const path = type === 'file' ? name[0] : stringOf(callArguments()[0]);
    throw new ScriptError(
      `${type === 'file' ? `'${path}'` : `${last}()`} reads a file directly, so a change to that file would go unnoticed.`,
      sql.origin(start),
      {
        ...details,
        fix: `Make ${path ?? 'the file'} a source, and read it with ref().`,
        repairs: path && !path.includes('://') ? [{ type: 'make-source', path }] : [],
      },
    );
  }
  if (type !== 'function') return undefined;
  if (ENGINE_CONTROL.test(last)) throw new ScriptError(`${last}() is not allowed.`, sql.origin(start), details);
  if (last !== 'query') return undefined;
  const [argument, close] = callArguments();
  const inner = close?.text === ')' ? stringOf(argument) : undefined;
  if (inner !== undefined) return inner;
  throw new ScriptError(
    'query() takes one plain string here, so that what it reads is known.',
    sql.origin(start),
    details,
  );
}
