/** Reads an expression as operands between operators. Precedence does not change what it reads, so there is none. */
import type { Cursor } from './cursor';
import { Unfollowable, type Call, type Expression, type Query } from './syntax';

const CONSTANTS = /^(null|true|false|current_(date|time|timestamp)|localtime|localtimestamp)$/;
const UNITS = /^((year|quarter|month|week|day|hour|minute|(milli|micro)?second|decade)s?|century|centuries)$/;
const FRAME_WORDS = /^(rows|range|groups|between|and|unbounded|preceding|following|exclude|no|others|ties|group)$/;
const INFIX = `and, or, between, in, like, ilike, glob, escape, similar to, at time zone, not between, not in, not like,
  not ilike, not similar to, is distinct from, is not distinct from, is not, is`
  .split(/,\s+/)
  .map((words) => words.split(' '));

export class ExpressionParser {
  private readonly cursor: Cursor;
  private readonly parseQuery: (cursor: Cursor) => Query;
  private readonly found: Expression;

  constructor(cursor: Cursor, parseQuery: (cursor: Cursor) => Query) {
    this.cursor = cursor;
    this.parseQuery = parseQuery;
    this.found = { start: cursor.start, end: cursor.start, names: [], subqueries: [], calls: [], windows: [] };
  }

  /** Reads one expression, or one of the other things that are made of expressions. */
  read(what: 'expression' | 'window' | 'arguments' = 'expression'): Expression {
    const { cursor, found } = this;
    const [first, from] = [cursor.peek(), cursor.at];
    const parts = {
      expression: () => this.expression(),
      window: () => this.window(),
      arguments: () => this.arguments(),
    };
    cursor.nested<unknown>(parts[what]);
    const [name] = found.names;
    if (name && cursor.at - from === name.length * 2 - 1) found.name = name;
    if (cursor.at - from === 1 && first?.type === 'number') found.position = Number(first.text);
    return { ...found, end: cursor.end };
  }

  /** A nested expression, in which the `bound` names are a lambda's and not columns. */
  private inner(bound: readonly string[] = []): Expression {
    const inner = new ExpressionParser(this.cursor, this.parseQuery).read();
    const isFree = ([head = '']: string[]): boolean => !bound.some((name) => name.toLowerCase() === head.toLowerCase());
    this.found.names.push(...inner.names.filter(isFree));
    this.found.subqueries.push(...inner.subqueries);
    this.found.calls.push(...inner.calls);
    this.found.windows.push(...inner.windows);
    return inner;
  }

  private expression(): void {
    const { cursor } = this;
    const takeOperator = (): boolean => cursor.peek()?.type === 'operator' && cursor.take(cursor.text());
    do {
      while (cursor.takeOneOf('not', '-', '+', '~', '@'));
      this.operand();
      while (this.postfix());
    } while (takeOperator() || INFIX.some((words) => cursor.take(...words)));
  }

  private operand(): void {
    const { cursor } = this;
    const type = cursor.peek()?.type;
    if (type === 'number' || type === 'string' || (CONSTANTS.test(cursor.text()) && cursor.text(1) !== '('))
      cursor.at += 1;
    else if (cursor.take('exists')) this.subquery(true);
    else if (cursor.sees('(')) this.brackets();
    else if (cursor.take('[') || cursor.take('array', '[')) this.listLiteral();
    else if (cursor.take('{')) this.structLiteral(() => (cursor.at += 1));
    else if (cursor.take('map', '{')) this.structLiteral(() => this.inner());
    else if (cursor.take('case')) this.cases();
    else if (cursor.take('interval')) this.interval();
    else if (/^(array|any|all|some)$/.test(cursor.text()) && cursor.text(1) === '(') this.afterWord();
    else if (cursor.seesName() && cursor.peek(1)?.type === 'string') cursor.at += 2;
    else if (cursor.seesName() || cursor.text(1) === '(') this.nameOrCall();
    else cursor.fail();
  }

  private afterWord(): void {
    this.cursor.at += 1;
    this.brackets();
  }

  private postfix(): boolean {
    const { cursor } = this;
    if (cursor.take('::')) this.typeName();
    else if (cursor.take('collate')) cursor.dottedName();
    else if (cursor.take('[')) {
      while (!cursor.take(']')) if (!cursor.takeOneOf(':', '::')) this.inner();
    } else if (cursor.take('.')) {
      const name = cursor.name();
      if (cursor.sees('(')) this.call(name);
    } else return cursor.take('not', 'null') || Boolean(cursor.takeOneOf('isnull', 'notnull'));
    return true;
  }

  private typeName(): void {
    const { cursor } = this;
    cursor.dottedName();
    cursor.takeOneOf('precision', 'varying');
    if (cursor.sees('(')) cursor.skipBrackets();
    if (!cursor.take('with', 'time', 'zone')) cursor.take('without', 'time', 'zone');
    while (cursor.take('[', ']'));
  }

  private subquery(onlyRows: boolean): void {
    this.found.subqueries.push({ query: this.cursor.bracketed(() => this.parseQuery(this.cursor)), onlyRows });
  }

  private brackets(): void {
    const { cursor } = this;
    if (cursor.seesQuery(1)) this.subquery(false);
    else if (!cursor.take('(', ')')) cursor.bracketed(() => cursor.list(() => this.inner()));
  }

  private listLiteral(): void {
    const { cursor, found } = this;
    const before = found.names.length;
    if (!cursor.sees(']')) cursor.list(() => this.inner());
    if (cursor.take('for')) {
      const bound = cursor.list(() => cursor.name().toLowerCase());
      const element = found.names.splice(before);
      found.names.push(...element.filter(([head = '']) => !bound.includes(head.toLowerCase())));
      cursor.expect('in');
      this.inner();
      if (cursor.take('if')) this.inner(bound);
    }
    cursor.expect(']');
  }

  private structLiteral(key: () => unknown): void {
    this.cursor.list(() => {
      key();
      this.cursor.expect(':');
      this.inner();
    });
    this.cursor.expect('}');
  }

  private cases(): void {
    if (!this.cursor.sees('when')) this.inner();
    while (this.cursor.takeOneOf('when', 'then', 'else')) this.inner();
    this.cursor.expect('end');
  }

  private interval(): void {
    const { cursor } = this;
    if (cursor.sees('(')) this.brackets();
    else if (cursor.peek()?.type === 'number' || cursor.peek()?.type === 'string') cursor.at += 1;
    else cursor.fail();
    if (UNITS.test(cursor.text())) cursor.at += 1;
  }

  private nameOrCall(): void {
    const name = this.cursor.dottedName();
    const called = this.cursor.sees('(') ? name.pop() : undefined;
    // In `x.lower()`, what stands before the function is its first argument.
    if (name.length > 0) this.found.names.push(name);
    if (called !== undefined) this.call(called);
  }

  private call(written: string): void {
    const { cursor } = this;
    const name = written.toLowerCase();
    if (name === 'columns' || name === 'unpack') throw new Unfollowable('COLUMNS(…)');
    cursor.expect('(');
    const call: Call = { name, distinct: cursor.take('distinct'), windowed: false };
    if (name === 'extract') cursor.at += 1;
    if (name === 'trim') cursor.takeOneOf('both', 'leading', 'trailing');
    if (!cursor.take('*')) call.firstArgument = this.arguments();
    cursor.expect(')');
    if (cursor.take('within', 'group')) this.window();
    if (cursor.take('filter', '(')) {
      cursor.take('where');
      this.inner();
      cursor.expect(')');
    }
    call.windowed = cursor.take('over');
    if (call.windowed && cursor.sees('(')) this.window();
    else if (call.windowed) this.found.windows.push(cursor.name());
    this.found.calls.push(call);
  }

  /** Up to the closing bracket. Gives the first. */
  private arguments(): Expression | undefined {
    const { cursor } = this;
    let first: Expression | undefined;
    while (!cursor.sees(')')) {
      if (cursor.take('as')) this.typeName();
      else if (cursor.take('order', 'by')) this.ordering();
      else if (cursor.text(1) === 'nulls' && cursor.takeOneOf('ignore', 'respect')) cursor.at += 1;
      else if (cursor.text(1) === ':=' || cursor.text(1) === '=>') cursor.at += 2;
      else if (!cursor.takeOneOf(',', 'from', 'for')) {
        const argument = this.inner(this.lambdaParameters());
        first ??= argument;
      }
    }
    return first;
  }

  private lambdaParameters(): string[] {
    const { cursor } = this;
    const names = (): string[] => cursor.list(() => cursor.name());
    if (cursor.take('lambda')) {
      const parameters = names();
      cursor.expect(':');
      return parameters;
    }
    const arrow = [1, 3, 5, 7].find((ahead) => cursor.text(ahead) === '->');
    const isList = arrow !== undefined && cursor.sees('(') && cursor.text(arrow - 1) === ')';
    if (arrow !== 1 && !isList) return [];
    const parameters = isList ? cursor.bracketed(names) : [cursor.name()];
    cursor.expect('->');
    // `j -> 'key'` may as well be a look into a JSON column.
    if (cursor.peek()?.type === 'string') cursor.fail();
    return parameters;
  }

  private ordering(): void {
    this.cursor.list(() => {
      this.inner();
      skipDirection(this.cursor);
    });
  }

  private window(): void {
    const { cursor } = this;
    cursor.expect('(');
    if (cursor.seesName() && !cursor.sees('partition', 'by') && !FRAME_WORDS.test(cursor.text()))
      this.found.windows.push(cursor.name());
    if (cursor.take('partition', 'by')) cursor.list(() => this.inner());
    if (cursor.take('order', 'by')) this.ordering();
    while (!cursor.take(')')) {
      if (FRAME_WORDS.test(cursor.text())) cursor.at += 1;
      else if (!cursor.take('current', 'row')) this.inner();
    }
  }
}

export function skipDirection(cursor: Cursor): void {
  cursor.takeOneOf('asc', 'desc');
  if (cursor.take('nulls')) cursor.at += 1;
}
