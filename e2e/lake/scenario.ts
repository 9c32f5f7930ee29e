/** One story of three tables, told once through the CLI and once in the page. */
import { expect, test } from '@playwright/test';
import { sourceYaml, transformYaml } from '../support/workbench';
import { expectTable, pyiceberg, trino } from './lake';

const SALES = 'data/sales.csv';
const VIEW = 'seeknal/transforms/priced.yml';

const FIRST = ['1,2026-01-01,1.50', '2,2026-01-02,2.25', '9007199254740993,2026-01-03,-3.00'];
const SECOND = [FIRST[0], FIRST[1], '4,2026-01-03,4.75', '5,2026-01-04,5.00'];
const csv = (lines: string[]) => `id,day,amount\n${lines.join('\n')}\n`;
const cells = (lines: string[], ...more: (string | null)[]) => lines.map((line) => [...line.split(','), ...more]);
const priced = (more = '') =>
  transformYaml('priced', `SELECT id, day, amount::DECIMAL(9,2) AS amount${more} FROM sales`);

/** A value of each type: as SQL, as pyiceberg gives it, and as Trino does. */
// prettier-ignore
const VALUES: [sql: string, python: unknown, trino: unknown][] = [
  ['true', true, true],
  ['-2147483648', '-2147483648', -2147483648],
  ['9223372036854775807', '9223372036854775807', 9223372036854775807n],
  ['0.1::FLOAT', '0.10000000149011612', 0.1],
  ["'-0'::DOUBLE", '-0.0', -0],
  ["'-inf'::DOUBLE", '-inf', '-Infinity'],
  ['-1.25::DECIMAL(15,2)', '-1.25', '-1.25'],
  ['-12345678901234567890123.5', '-12345678901234567890123.5', '-12345678901234567890123.5'],
  ['(10::HUGEINT * 9223372036854775807)', '92233720368547758070', '92233720368547758070'],
  ["'é''🌊'", "é'🌊", "é'🌊"],
  ["DATE '1969-12-31'", '1969-12-31', '1969-12-31'],
  ["TIME '01:02:03.5'", '01:02:03.500000', '01:02:03.500000'],
  ["TIMESTAMP '1969-12-31 23:59:59.999999'", '1969-12-31 23:59:59.999999', '1969-12-31 23:59:59.999999'],
  ["TIMESTAMPTZ '2026-01-01 02:00:00+02'", '2026-01-01 00:00:00+00:00', '2026-01-01 00:00:00.000000 UTC'],
  ["'00000000-0000-0000-0000-0000000000ff'::UUID", '00000000-0000-0000-0000-0000000000ff', '00000000-0000-0000-0000-0000000000ff'],
  ["'\\xAA''a'::BLOB", 'aa2761', 'qidh'],
  ["['a, b', NULL, 'NULL', '']", ['a, b', null, 'NULL', ''], ['a, b', null, 'NULL', '']],
  ['{a: 1, "b c": {x: [[2], []]}}', { a: '1', 'b c': { x: [['2'], []] } }, [1, [[[2], []]]]],
];
export const EVERY_TYPE = `SELECT ${VALUES.map(([sql], i) => `${sql} AS "v.${i}"`).join(', ')}, MAP {'k=': 1} AS m UNION ALL BY NAME SELECT NULL AS m`;

export function scenarioFiles(namespace: string) {
  const target = (table: string, mode: string) =>
    `materialization: {enabled: true, mode: ${mode}, table: lake.${namespace}.${table}}\n`;
  return {
    [SALES]: csv(FIRST),
    [VIEW]: priced(),
    'seeknal/sources/sales.yml': sourceYaml('sales'),
    'seeknal/transforms/latest.yml': transformYaml('latest', 'SELECT * FROM priced', target('latest', 'overwrite')),
    'seeknal/transforms/ever.yml': transformYaml('ever', 'SELECT * FROM priced', target('ever', 'append')),
    'seeknal/transforms/daily.yml': transformYaml(
      'daily',
      'SELECT * FROM priced',
      `${target('daily', 'overwrite')}incremental: {time_column: day, lookback: 9 days}\n`,
    ),
    'seeknal/transforms/types.yml': transformYaml('types', EVERY_TYPE, target('types', 'overwrite')),
  };
}

/** `run` makes the edits and then runs the project, which starts as `scenarioFiles`. */
export async function playScenario(namespace: string, run: (edits: Record<string, string>) => Promise<unknown>) {
  await run({});
  const first = await expectTable(`${namespace}.daily`, cells(FIRST));
  expect(first.partitions).toEqual(['day']);

  await test.step('every type of value, and NULL', async () => {
    const nulls = Array(VALUES.length + 1).fill(null);
    expect((await pyiceberg(`${namespace}.types`)).rows).toEqual([
      [...VALUES.map((value) => value[1]), [['k=', '1']]],
      nulls,
    ]);
    expect(await trino(`SELECT * FROM lake.${namespace}.types ORDER BY 1`)).toEqual([
      [...VALUES.map((value) => value[2]), { 'k=': 1 }],
      nulls,
    ]);
  });

  await test.step('an overwrite, an append and a slice replacement', async () => {
    await run({ [SALES]: csv(SECOND) });
    await expectTable(`${namespace}.latest`, cells(SECOND));
    await expectTable(`${namespace}.ever`, cells([...FIRST, ...SECOND.slice(2)]));
    const second = await expectTable(`${namespace}.daily`, cells(SECOND));
    expect(second.files.filter((file) => first.files.includes(file))).toHaveLength(2);
  });

  await test.step('an added column', async () => {
    const added = '6,2026-01-04,6.00';
    await run({ [SALES]: csv([...SECOND, added]), [VIEW]: priced(", 'EUR' AS currency") });
    await expectTable(`${namespace}.latest`, cells([...SECOND, added], 'EUR'));
    await expectTable(`${namespace}.daily`, cells([...SECOND, added], 'EUR'));
    await expectTable(`${namespace}.ever`, [...cells([...FIRST, ...SECOND.slice(2)], null), ...cells([added], 'EUR')]);
  });
}
