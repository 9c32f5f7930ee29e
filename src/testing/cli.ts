import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** The built CLI. `npm test` builds it first. */
export const CLI = resolve('dist/cli/freshet.js');

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A project in a new temporary folder, which the caller removes. */
export function projectFolder(files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-test-'));
  writeFiles(folder, { 'seeknal_project.yml': 'name: test\n', ...files });
  return folder;
}

export function execute(cwd: string, program: string, args: string[], { input = '', env = {} } = {}) {
  return new Promise<{ ok: boolean; stdout: string; stderr: string }>((done) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
    execFile(program, args, options, (error, stdout, stderr) => done({ ok: !error, stdout, stderr })).stdin!.end(input);
  });
}

/** Runs a command with `--json`, and gives its object with `ok` for the exit code. */
export async function freshet(cwd: string, ...args: string[]) {
  const { ok, stdout, stderr } = await execute(cwd, process.execPath, [CLI, ...args, '--json']);
  if (!stdout) throw new Error(`freshet ${args.join(' ')} printed nothing: ${stderr}`);
  return { ok, ...JSON.parse(stdout) };
}
