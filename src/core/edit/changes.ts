import type { Files } from '../ports';

/** The new text of each file by path, or null where the file is to be removed. */
export type Changes = ReadonlyMap<string, string | null>;

/** Writes the changes, and gives the ones that would undo them. */
export async function writeChanges(files: Files, changes: Changes): Promise<Changes> {
  const undo = new Map<string, string | null>();
  for (const path of changes.keys()) undo.set(path, (await files.readText(path)) ?? null);
  // Removals come last, so that a crash halfway leaves a file twice rather than not at all.
  for (const [path, text] of changes) if (text !== null) await files.write(path, text);
  for (const [path, text] of changes) if (text === null) await files.remove(path);
  return undo;
}
