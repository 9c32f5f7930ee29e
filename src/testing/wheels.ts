import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { wheelSource } from '../adapters/pyodide/node';
import { withDependencies, type Lock } from '../adapters/pyodide/wheels';

export const LOCK: Lock = JSON.parse(
  readFileSync(createRequire(import.meta.url).resolve('pyodide/pyodide-lock.json'), 'utf8'),
).packages;

/** Whether FRESHET_PYODIDE_MIRROR holds pandas. Tests reach no address that they were not given, so they skip without it. */
export async function hasPandas() {
  if (!process.env.FRESHET_PYODIDE_MIRROR) return false;
  const reads = withDependencies(LOCK, ['pandas']).map((wheel) =>
    wheelSource(process.env).read(wheel.file_name, undefined),
  );
  return Promise.all(reads).then(Boolean, () => false);
}
