/** Finds what a script reads: its `ref()` calls, and whatever stands where a table does. */
import { closingBracket, nameOf, nesting, stringOf, wordOf, words, type Token } from './tokens';

export interface Reference {
  /** `ref('x')`, a table's name, a table function's name, or a string in a table's place, which names a file. */
  type: 'ref' | 'name' | 'function' | 'file';
  /** The dotted parts of a name; the one argument of `ref()`; a file's path. */
  name: string[];
  start: number;
  end: number;
}

/** One level of brackets. */
interface Frame {
  /** Whether a comma here is followed by another table. */
  inFromList: boolean;
  /** Whether FROM is an argument's keyword here, as in `extract(year FROM d)`. */
  isCall: boolean;
  inWith: false | 'plain' | 'recursive';
  ctes: Set<string>;
  /** The CTE whose body this is; it has a meaning only after the closing bracket. */
  defines?: string;
}

const CALLS_WITH_FROM = words('extract substring trim overlay');
const BEFORE_TABLE = words('pivot pivot_wider unpivot pivot_longer describe summarize table');
const ENDS_FROM_LIST = words(
  'select where group having qualify window order limit offset fetch union except intersect set returning',
);
const STARTS_QUERY = new Set([...BEFORE_TABLE, 'select', 'from', 'with', 'values', 'show']);

function newFrame(fields: Partial<Frame> = {}): Frame {
  return { inFromList: false, isCall: false, inWith: false, ctes: new Set(), ...fields };
}

function refAt(tokens: readonly Token[], at: number): Reference | undefined {
  const [word, open, argument, close] = tokens.slice(at, at + 4);
  if (!word || wordOf(word) !== 'ref' || open?.text !== '(' || close?.text !== ')' || tokens[at - 1]?.text === '.')
    return undefined;
  const name = argument?.type === 'quoted' ? nameOf(argument) : stringOf(argument);
  return name === undefined ? undefined : { type: 'ref', name: [name.trim()], start: word.start, end: close.end };
}

function tableAt(tokens: readonly Token[], first: number): Reference | undefined {
  const token = tokens[first];
  if (!token) return undefined;
  if (token.type === 'string')
    return { type: 'file', name: [stringOf(token) ?? token.text], start: token.start, end: token.end };
  const name: string[] = [];
  let at = first;
  for (let part = nameOf(token); part !== undefined; part = nameOf(tokens[(at += 2)])) {
    name.push(part);
    if (tokens[at + 1]?.text !== '.') break;
  }
  const type = tokens[at + 1]?.text === '(' ? 'function' : 'name';
  return name.length > 0 ? { type, name, start: token.start, end: tokens[at]?.end ?? token.end } : undefined;
}

/** The index of the bracket that opens the body of the CTE named at `at`. */
function cteBody(tokens: readonly Token[], at: number): number | undefined {
  let next = at + 1;
  while (next < tokens.length && wordOf(tokens[next]) !== 'as') {
    if (tokens[next]?.text === '(') next = closingBracket(tokens, next);
    else if (!['using', 'key'].includes(wordOf(tokens[next]))) return undefined;
    next += 1;
  }
  do next += 1;
  while (['not', 'materialized'].includes(wordOf(tokens[next])));
  return tokens[next]?.text === '(' ? next : undefined;
}

function isFromClause(tokens: readonly Token[], at: number, frame: Frame): boolean {
  const comparing = wordOf(tokens[at - 1]) === 'distinct' && ['is', 'not'].includes(wordOf(tokens[at - 2]));
  return !frame.isCall && !comparing;
}

/** Whether a table follows this word. It also notes in the frame which clause the word begins. */
function leadsToTable(tokens: readonly Token[], at: number, frame: Frame, verb: string): boolean {
  const word = wordOf(tokens[at]);
  const before = tokens[at - 1];
  if (ENDS_FROM_LIST.has(word)) frame.inFromList = false;
  if (STARTS_QUERY.has(word)) frame.inWith = false;
  if (word === 'with') frame.inWith = wordOf(tokens[at + 1]) === 'recursive' ? 'recursive' : 'plain';
  if (word === 'join' || (word === 'from' && isFromClause(tokens, at, frame))) return (frame.inFromList = true);
  if (word === 'using') return ['delete', 'merge'].includes(verb) && tokens[at + 1]?.text !== '(';
  const opensQuery =
    !before ||
    ['(', ')'].includes(before.text) ||
    ['as', 'describe', 'summarize', 'all', 'union'].includes(wordOf(before));
  return BEFORE_TABLE.has(word) && opensQuery && !frame.inFromList && !frame.isCall;
}

function referencesOfStatement(tokens: readonly Token[], locals: ReadonlySet<string>): Reference[] {
  const found: Reference[] = [];
  const frames = [newFrame()];
  const cteBodies = new Map<number, string>();
  let wantsTable = false;

  for (const [at, token] of tokens.entries()) {
    const frame = frames.at(-1) ?? newFrame();
    const word = tokens[at - 1]?.text === '.' ? '' : wordOf(token);
    const ref = refAt(tokens, at);
    const isTablePlace: boolean = wantsTable;
    wantsTable = false;

    if (ref) found.push(ref);
    else if (nesting(token) > 0) {
      const isCall = CALLS_WITH_FROM.has(wordOf(tokens[at - 1]));
      frames.push(newFrame({ isCall, defines: cteBodies.get(at) }));
      wantsTable = isTablePlace;
    } else if (nesting(token) < 0) {
      const closed = frames.length > 1 ? frames.pop() : undefined;
      if (closed?.defines) frames.at(-1)?.ctes.add(closed.defines);
    } else if (token.text === ',') wantsTable = frame.inFromList;
    else if (isTablePlace && (word === 'lateral' || token.text === ':' || tokens[at + 1]?.text === ':'))
      wantsTable = true;
    else if (isTablePlace && !STARTS_QUERY.has(word)) {
      const table = tableAt(tokens, at);
      const name = table?.type === 'name' ? table.name.join('.').toLowerCase() : '';
      if (table && !locals.has(name) && !frames.some(({ ctes }) => ctes.has(name))) found.push(table);
    } else if (
      frame.inWith &&
      (tokens[at - 1]?.text === ',' || ['with', 'recursive'].includes(wordOf(tokens[at - 1])))
    ) {
      const [name, body] = [nameOf(token)?.toLowerCase(), cteBody(tokens, at)];
      if (name && body) cteBodies.set(body, name);
      if (name && body && frame.inWith === 'recursive') frame.ctes.add(name);
    } else if (word) wantsTable = leadsToTable(tokens, at, frame, wordOf(tokens[0]));
  }
  return found;
}

/** The table or view that a CREATE or a RENAME makes. */
function createdBy(tokens: readonly Token[]): string | undefined {
  const verb = wordOf(tokens[0]);
  const marks = verb === 'create' ? ['table', 'view'] : verb === 'alter' ? ['to'] : [];
  let at = tokens.findIndex((token) => marks.includes(wordOf(token))) + 1;
  if (at === 0) return undefined;
  if (wordOf(tokens[at]) === 'if') at += 3;
  return tableAt(tokens, at)?.name.join('.').toLowerCase();
}

/** In order. A CTE, or a table that an earlier statement created, is not a reference. */
export function findReferences(statements: readonly (readonly Token[])[]): Reference[] {
  const locals = new Set<string>();
  return statements.flatMap((tokens) => {
    const references = referencesOfStatement(tokens, locals);
    const created = createdBy(tokens);
    if (created) locals.add(created);
    return references;
  });
}
