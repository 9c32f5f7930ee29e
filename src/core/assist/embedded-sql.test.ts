import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { transformView } from './embedded-sql';
import { formatSql, formatYaml } from './format';

const FILES = {
  'a block': 'kind: transform # mine\ntransform: |  # why\n    SELECT 1\n\n      FROM t\n\n# next\nname: x\n',
  'a block at the end': 'name: x\nsql: |-\n  SELECT 1\n\n    FROM t',
  'Windows line ends': 'transform: |\r\n  SELECT 1\r\n\r\n    FROM t\r\nname: x\r\n',
  'a folded block': 'transform: >\n  SELECT 1\n  FROM t\nname: x\n',
  'plain text': 'transform: SELECT 1\n  FROM t\nname: x\n',
  'quoted text': `transform: 'SELECT ''a'' FROM t'\nname: x\n`,
  'quoted text and a comment': `transform: "SELECT 1" # why\nname: x\n`,
  'an empty block': 'transform: |\nname: x\n',
};

const sqlOf = (text) => (parse(text).transform ?? parse(text).sql).trimEnd();

describe('the SQL view of a file', () => {
  it.each(Object.entries(FILES))('shows the SQL that YAML reads from %s', (_, text) => {
    expect(transformView(text).sql).toBe(sqlOf(text));
  });

  it('changes nothing but the SQL', () => {
    expect(transformView(FILES['a block']).withSql('FROM u\n  LIMIT 1')).toBe(
      'kind: transform # mine\ntransform: |  # why\n    FROM u\n      LIMIT 1\n\n# next\nname: x\n',
    );
  });

  it('puts back whatever is typed, and keeps the other keys', () => {
    const typed = fc.string({
      unit: fc.constantFrom('a', ' ', '\n', '\t', '#', ': ', '"', "'", '- ', '---', 'sql: |'),
    });
    fc.assert(
      fc.property(fc.constantFrom(...Object.values(FILES)), typed, (text, sql) => {
        const written = transformView(text).withSql(sql);
        expect(sqlOf(written)).toBe(sql.trimEnd());
        expect(parse(written).name).toBe('x');
        expect(transformView(written).sql.trimEnd()).toBe(sql.trimEnd());
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('finds a place of the file in the SQL', () => {
    for (const text of [FILES['a block'], FILES['Windows line ends']]) {
      const view = transformView(text);
      expect(view.sql.slice(view.fromFile(text.indexOf('FROM')))).toBe('FROM t');
      expect(view.fromFile(text.indexOf('name'))).toBeUndefined();
    }
  });
});

describe('formatting', () => {
  it('lays out the SQL of a file and leaves its YAML, templates and references', () => {
    const text = "name:   x\ntransform: |\n  select a,b from ref('source.o') where {{ rules.ok }} -- why\n# end\n";
    expect(formatYaml(text)).toBe(
      "name:   x\ntransform: |\n  select\n    a,\n    b\n  from\n    ref('source.o')\n  where\n    {{ rules.ok }} -- why\n# end\n",
    );
  });

  it.each(["SELECT 'open", 'SELECT total_{{ year }} FROM t'])('refuses %s, which it would change', (sql) => {
    expect(() => formatSql(sql)).toThrow('left as it is');
  });
});
