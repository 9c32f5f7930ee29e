/** Runs in the browser, and stores a project with the app's own adapter. */
import { indexedDbLibrary } from '../../src/adapters/indexeddb/library';
import { openDatabase } from '../../src/adapters/indexeddb/schema';

const files: Record<string, string | Blob> = {};

export function takeChosenFile(path: string) {
  files[path] = document.querySelector('input')!.files![0]!;
}

export async function saveProject(id: string, texts: Record<string, string>) {
  const db = await openDatabase(() => {});
  const library = indexedDbLibrary(db);
  await library.create({ id, name: id, hidden: false }, { ...texts, ...files });
  await library.writePreference('last project', id);
  sessionStorage.clear();
  db.close();
}
