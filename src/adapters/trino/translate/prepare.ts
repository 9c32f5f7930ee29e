/** The first check of a statement, on its tokens, which know where they are. */
import { closingBracket, codeTokens, nameOf, wordOf, words, type Token } from '../../../core/sql/tokens';
import { FUNCTION_NAMES } from './functions';
import { Untranslatable } from './tree';

/** Put before each function's name, so that the transpiler applies none of its own guesses about it. */
export const CALL_PREFIX = 'call_';

const SYMBOLS = words('+ - * / % = == <> != < <= > >= || :: ( ) , .');
const BEFORE_BRACKETS =
  words(`select distinct from join on using where by having qualify union all except intersect values as
  and or not in exists between like ilike case when then else over filter cast extract decimal numeric varchar`);

function isCall(tokens: readonly Token[], at: number): boolean {
  if (nameOf(tokens[at]) === undefined || tokens[at + 1]?.text !== '(' || BEFORE_BRACKETS.has(wordOf(tokens[at])))
    return false;
  // Not `(...) AS v(a, b)`, nor `WITH c(a) AS (...)`.
  const after = closingBracket(tokens, at + 1) + 1;
  const namesCte = wordOf(tokens[after]) === 'as' && tokens[after + 1]?.text === '(';
  return !namesCte && tokens[at - 1]?.text !== ')' && wordOf(tokens[at - 1]) !== 'as';
}

/** The statement as the transpiler should read it. */
export function prepare(sql: string): string {
  const tokens = codeTokens(sql);
  const texts = tokens.map(({ type, text }, at) => {
    if ((type === 'operator' || type === 'punctuation') && !SYMBOLS.has(text))
      throw new Untranslatable(`the operator ${text}`, text);
    if (type === 'string' && !/^'([^']|'')*'$/.test(text)) throw new Untranslatable('this form of string', text);
    if (!isCall(tokens, at)) return text;
    if (!FUNCTION_NAMES.has(text.toLowerCase())) throw new Untranslatable(`${text}()`, text);
    return CALL_PREFIX + text.toLowerCase();
  });
  return texts.join(' ');
}
