/** What else, beside the rows of its inputs, a script's output can depend on. */
import { closingBracket, directlyInside, nameOf, nesting, wordOf, words, type Token } from './tokens';

const CLOCK_WORDS = words('current_date current_time current_timestamp localtime localtimestamp');
const CLOCK_CALLS = words(
  'now today get_current_timestamp transaction_timestamp current_localtimestamp get_current_time current_localtime',
);
const RANDOM_CALLS = words('random uuid uuidv4 uuidv7 gen_random_uuid');
const ORDERED_AGGREGATES = words(
  'first last arbitrary any_value list array_agg string_agg group_concat listagg json_group_array json_group_object',
);

function callAt(tokens: readonly Token[], at: number): string {
  return tokens[at + 1]?.text === '(' ? (nameOf(tokens[at])?.toLowerCase() ?? '') : '';
}

function isOrdered(tokens: readonly Token[], open: number): boolean {
  return directlyInside(tokens, open).some((token) => wordOf(token) === 'order');
}

export function readsClock(tokens: readonly Token[]): boolean {
  return tokens.some((token, at) => {
    const call = callAt(tokens, at);
    if (call === 'age') return !directlyInside(tokens, at + 1).some(({ text }) => text === ',');
    return CLOCK_CALLS.has(call) || CLOCK_WORDS.has(nameOf(token)?.toLowerCase() ?? '');
  });
}

export function isRandom(tokens: readonly Token[]): boolean {
  return tokens.some((_, at) => RANDOM_CALLS.has(callAt(tokens, at)));
}

function windowIsOrdered(tokens: readonly Token[], over: number): boolean {
  const inline = tokens[over + 1]?.text === '(';
  if (inline && isOrdered(tokens, over + 1)) return true;
  const name = wordOf(tokens[over + (inline ? 2 : 1)]);
  const named = tokens.findIndex(
    (token, at) => name !== '' && wordOf(token) === name && callAt(tokens, at + 1) === 'as',
  );
  return named >= 0 && isOrdered(tokens, named + 2);
}

function aggregateSeesOrder(tokens: readonly Token[], at: number): boolean {
  if (!ORDERED_AGGREGATES.has(callAt(tokens, at)) || isOrdered(tokens, at + 1)) return false;
  return !['over', 'within'].includes(wordOf(tokens[closingBracket(tokens, at + 1) + 1]));
}

/** Whether the order of an input's rows can change which rows or values come out. */
export function seesOrder(tokens: readonly Token[]): boolean {
  const newQuery = (): { ordered: boolean; picksRows: boolean } => ({ ordered: false, picksRows: false });
  const queries = [newQuery()];
  const finished: typeof queries = [];

  for (const [at, token] of tokens.entries()) {
    const [word, next] = [wordOf(token), wordOf(tokens[at + 1])];
    const query = queries.at(-1) ?? newQuery();
    if (nesting(token) > 0) queries.push(newQuery());
    else if (nesting(token) < 0) finished.push(...queries.splice(-1));
    else if (token.text === ';') finished.push(...queries.splice(0, Infinity, newQuery()));
    else if (word === 'order' && next === 'by') query.ordered = true;
    else if (['limit', 'offset', 'fetch'].includes(word) || (word === 'distinct' && next === 'on'))
      query.picksRows = true;
    else if (word === 'positional' || word === 'tablesample' || (word === 'using' && next === 'sample')) return true;
    else if (
      ['rowid', 'nextval'].includes(word) ||
      (word === 'array' && ['select', 'from'].includes(wordOf(tokens[at + 2])) && !isOrdered(tokens, at + 1))
    )
      return true;
    else if ((word === 'over' && !windowIsOrdered(tokens, at)) || aggregateSeesOrder(tokens, at)) return true;
  }
  return [...finished, ...queries].some(({ ordered, picksRows }) => picksRows && !ordered);
}
