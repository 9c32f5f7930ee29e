/** The chapters that come with Freshet. Each folder here is one, in the order of their names. */
const FILES = import.meta.glob<string>('./*/**', { query: '?raw', import: 'default', eager: true });

/** The files of each chapter by path, under its folder's name without the number. */
export const BUILT_IN = new Map<string, Record<string, string>>();

for (const [file, text] of Object.entries(FILES).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))) {
  const [, key = '', path = ''] = /^\.\/\d+-([^/]+)\/(.+)$/.exec(file) ?? [];
  BUILT_IN.set(key, { ...BUILT_IN.get(key), [path]: text });
}
