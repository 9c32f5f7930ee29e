import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { diskFiles } from '../adapters/disk/files';
import { hashCache } from '../adapters/disk/hash-cache';
import { diskStore } from '../adapters/disk/store';
import { CLI, projectFolder, writeFiles } from '../testing/cli';
import { project, seeded, source, transform } from '../testing/project';
import { testWorkspace } from '../testing/workspace';

const KILLS = 100;

it(`reopens to the old state or the new after each of ${KILLS} kills, and then runs to the right rows`, async () => {
  const random = seeded(7);
  const data = (n: number) => ({ 'data/a.csv': `day,n\n2026-01-01,${n}\n`, 'data/b.csv': `day,n\n2026-01-02,${n}\n` });
  const folder = projectFolder({
    ...data(0),
    ...source('feed', 'data/*.csv'),
    ...transform('fact', 'FROM feed', 'incremental: {time_column: day, lookback: 5 days}'),
    ...transform('total', 'SELECT sum(n) AS n FROM fact'),
  });
  const store = diskStore(folder);
  const files = diskFiles(folder, hashCache(join(folder, 'no-cache')));
  const p = project({}, { ...testWorkspace({}, store), files });
  const state = async () =>
    String(await p.rows('SELECT (SELECT sum(n) FROM feed), (SELECT sum(n) FROM fact), n FROM total'));
  const stateOf = (n: number) => `${2 * n} ${2 * n} ${2 * n}`;
  await p.do('run');

  /** Most of a command's time is start-up, so most kills are aimed at the moments after it first writes to `where`. */
  async function killDuring(args: string[], where: string | undefined, delay: number) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: folder, stdio: 'ignore' });
    const exited = once(child, 'exit');
    if (where) mkdirSync(join(folder, 'target/freshet', where), { recursive: true });
    const watcher = where && watch(join(folder, 'target/freshet', where));
    await Promise.race([exited, watcher ? once(watcher, 'change') : undefined]);
    if (delay > 0) await Promise.race([exited, setTimeout(delay)]);
    child.kill('SIGKILL');
    if (watcher) watcher.close();
    return (await exited)[1] === 'SIGKILL';
  }

  const seen = { old: 0, new: 0 };
  for (let n = 1; seen.old + seen.new < KILLS; n += 1) {
    writeFiles(folder, data(n));
    const args = [
      ['run'],
      ['backfill', 'fact', '--from', '2026-01-01', '--to', '2026-01-02'],
      ['env', 'promote', 'dev'],
    ][random(3)];
    if (args[0] === 'env') await p.do('env apply dev --force');
    const where = [undefined, args[0] === 'env' ? 'commits' : 'segments', 'commits', '.'][random(4)];
    const wasKilled = await killDuring(args, where, random(where ? 6 : 800));

    const after = await state();
    expect([stateOf(n - 1), stateOf(n)]).toContain(after);
    if (wasKilled) seen[after === stateOf(n) ? 'new' : 'old'] += 1;
    await p.do('run');
    expect(await state()).toBe(stateOf(n));
  }
  console.log(`Killed ${seen.old} times before the commit and ${seen.new} times after it.`);
  expect(seen.old).toBeGreaterThan(0);
  rmSync(folder, { recursive: true });
});
