import { expect, it } from 'vitest';
import { styleYaml } from './highlight';

function styled(text) {
  let state = {};
  return text.split('\n').flatMap((line) => {
    const { runs, next } = styleYaml(line, state);
    state = next;
    const words = runs.map(({ start, style }, at) => `${style}:${line.slice(start, runs[at + 1]?.start).trim()}`);
    return words.filter((word) => !word.startsWith('plain'));
  });
}

it('colours SQL as SQL only inside a transform', () => {
  const text = 'description: |\n  select: 1\ntransform: |\n  SELECT sum(x), 2 -- why\nrows: 3 # from';
  expect(styled(text)).toEqual([
    'key:description',
    'key:transform',
    'keyword:SELECT',
    'function:sum',
    'number:2',
    'comment:-- why',
    'key:rows',
    'number:3',
    'comment:# from',
  ]);
});

it('carries a string or a nested comment over lines, and no further than the block', () => {
  const text = "sql: |\n  'a\n  from' /* /* b\n  */ c */ IN '\nname: x";
  expect(styled(text).slice(1)).toEqual([
    "string:'a",
    "string:from'",
    'comment:/* /* b',
    'comment:*/ c */',
    'keyword:IN',
    "string:'",
    'key:name',
  ]);
});
