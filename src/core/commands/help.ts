import { usageOf } from './arguments';
import type { CommandSpec, OptionSpec } from './model';

function aligned(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

export function optionsHelp(options: Readonly<Record<string, OptionSpec>> = {}): string[] {
  return aligned(
    Object.entries(options)
      .filter(([, { ignored }]) => !ignored)
      .map(([name, { short, value, help }]) => [
        `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`,
        help,
      ]),
  );
}

export function commandHelp(name: string, spec: CommandSpec): string[] {
  return [`${spec.summary}.`, `Usage: ${usageOf(name, spec)}`, ...optionsHelp(spec.options)];
}

export function overview(commands: Readonly<Record<string, CommandSpec>>): string[] {
  const rows = Object.entries(commands).map(
    ([name, { positionals = [], summary }]) => [[name, ...positionals].join(' '), summary] as const,
  );
  return ['Commands:', ...aligned(rows), '`help COMMAND` lists its options.'];
}
