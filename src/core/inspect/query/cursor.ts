import { RESERVED } from '../../assist/keywords';
import { closingBracket, codeTokens, nameOf, wordOf, type Token } from '../../sql/tokens';
import { Unfollowable } from './syntax';

const QUERY_STARTS = ['select', 'from', 'with', 'values', 'pivot', 'unpivot'];
const DEEPEST = 100;

/** Steps through the tokens of one statement. */
export class Cursor {
  at = 0;
  private depth = 0;
  private readonly tokens: readonly Token[];

  constructor(sql: string) {
    this.tokens = codeTokens(sql);
  }

  peek(ahead = 0): Token | undefined {
    return this.tokens[this.at + ahead];
  }

  /** The lower-case word or the symbol that is `ahead` tokens on; '' for a literal or a quoted name. */
  text(ahead = 0): string {
    const token = this.peek(ahead);
    return token?.type === 'punctuation' || token?.type === 'operator' ? token.text : wordOf(token);
  }

  /** Where the next token starts. */
  get start(): number {
    return this.peek()?.start ?? this.end;
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.peek(-1)?.end ?? 0;
  }

  sees(...texts: string[]): boolean {
    return texts.every((text, ahead) => this.text(ahead) === text);
  }

  /** Takes the tokens when they all come next, in this order. */
  take(...texts: string[]): boolean {
    const seen = this.sees(...texts);
    if (seen) this.at += texts.length;
    return seen;
  }

  takeOneOf<T extends string>(...texts: T[]): T | undefined {
    return texts.find((text) => this.take(text));
  }

  expect(...texts: string[]): void {
    if (!this.take(...texts)) this.fail();
  }

  fail(): never {
    const token = this.peek();
    throw new Unfollowable(token ? `the SQL at "${token.text.slice(0, 30)}"` : 'the end of the SQL');
  }

  name(): string {
    const name = nameOf(this.peek()) ?? this.fail();
    this.at += 1;
    return name;
  }

  dottedName(): string[] {
    const parts = [this.name()];
    while (this.sees('.') && nameOf(this.peek(1)) !== undefined && this.take('.')) parts.push(this.name());
    return parts;
  }

  /** Whether a name that is not a keyword comes next. */
  seesName(): boolean {
    return nameOf(this.peek()) !== undefined && !RESERVED.has(this.text());
  }

  seesQuery(ahead = 0): boolean {
    return QUERY_STARTS.includes(this.text(ahead));
  }

  alias(): string | undefined {
    return this.take('as') || this.seesName() ? this.name() : undefined;
  }

  /** `alias: `, which DuckDB allows before a column or a table. */
  leadingAlias(): string | undefined {
    if (!this.seesName() || this.text(1) !== ':') return undefined;
    const alias = this.name();
    this.expect(':');
    return alias;
  }

  skipBrackets(): void {
    this.at = closingBracket(this.tokens, this.at) + 1;
  }

  /** Items between commas. DuckDB allows a comma after the last. */
  list<T>(item: () => T): T[] {
    const ends = /^([)\]};]|from|where|group|having|qualify|window|order|limit|union|except|intersect)$/;
    const items = [item()];
    while (this.take(',') && this.peek() && !ends.test(this.text())) items.push(item());
    return items;
  }

  bracketed<T>(inside: () => T): T {
    this.expect('(');
    const value = inside();
    this.expect(')');
    return value;
  }

  /** Bounds recursion, so that no text overflows the stack. */
  nested<T>(parse: () => T): T {
    if ((this.depth += 1) > DEEPEST) throw new Unfollowable('SQL that is nested this deeply');
    const value = parse();
    this.depth -= 1;
    return value;
  }
}
