import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { install } from '../../scripts/lake/programs.mjs';
import { startSeaweedFs } from '../../scripts/lake/seaweedfs.mjs';
import { startTrino } from '../../scripts/lake/trino.mjs';
import { PORT, TRINO } from './lake';

/** Starts an empty lake. With FRESHET_LAKE_PORT, the tests use the one that `npm run lake` has started there. */
export default async function start() {
  install('pyiceberg');
  if (process.env.FRESHET_LAKE_PORT) return;
  const folder = mkdtempSync(join(tmpdir(), 'freshet-lake-'));
  const lake = await startSeaweedFs(PORT, join(folder, 'seaweedfs'));
  const trino = await startTrino(Number(new URL(TRINO).port), join(folder, 'trino'), lake);
  return async () => {
    await Promise.all([trino.stop(), lake.stop()]);
    rmSync(folder, { recursive: true });
  };
}
