import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

/** The scripts that the built page names. A browser test shows that the workbench paints with no others. */
export function firstPaintScripts() {
  const paths = [...readFileSync('dist/app/index.html', 'utf8').matchAll(/assets\/[^"]+\.js/g)].map(([path]) => path);
  return paths.map((path) => ({ path, gzipped: gzipSync(readFileSync(`dist/app/${path}`)).length }));
}
