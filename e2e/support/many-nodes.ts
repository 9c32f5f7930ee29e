import { sourceYaml, transformYaml } from './workbench';

/** A project ten ranks deep. Each step reads the one above it, and every third also a neighbour of that one. */
export function manyNodes(count: number) {
  const width = Math.ceil(count / 10);
  const nameOf = (n: number) => (n < width ? `feed_${n}` : `step_${n}`);
  const files: Record<string, string> = { 'data/one.csv': 'n\n1\n' };
  for (let n = 0; n < count; n += 1) {
    const name = nameOf(n);
    const inputs = [n - width, ...(n % 3 === 0 && n % width > 0 ? [n - width - 1] : [])];
    const sql = inputs.map((input) => `FROM ${nameOf(input)}`).join(' UNION ');
    if (n < width) files[`seeknal/sources/${name}.yml`] = sourceYaml(name, 'data/one.csv');
    else files[`seeknal/transforms/${name}.yml`] = transformYaml(name, sql);
  }
  return files;
}
