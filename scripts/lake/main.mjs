// npm run lake [-- --trino] [--port N] [--data DIR]: a local Iceberg catalog and S3 store, until Ctrl+C.
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { CACHE } from './programs.mjs';
import { startSeaweedFs } from './seaweedfs.mjs';
import { startTrino } from './trino.mjs';

const OPTIONS = {
  trino: { type: 'boolean', default: false },
  port: { type: 'string', default: '18181' },
  data: { type: 'string', default: join(CACHE, 'data') },
};

function profilesOf({ catalog, warehouse, storage }, trino) {
  const { endpoint, accessKeyId, secretAccessKey } = storage;
  return stringify({
    materialization: {
      catalog: { uri: catalog, warehouse },
      storage: { endpoint, access_key_id: accessKeyId, secret_access_key: secretAccessKey },
    },
    connections: trino && { trino: { uri: trino.uri, catalog: trino.catalog } },
  });
}

const started = [];
async function stop(exitCode) {
  await Promise.all(started.map((server) => server.stop()));
  process.exit(exitCode);
}
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop(0));

try {
  const { values } = parseArgs({ options: OPTIONS });
  const port = Number(values.port);
  if (!Number.isInteger(port) || port < 1024 || port > 65_000) throw new Error('--port takes 1024 to 65000.');
  const data = resolve(values.data);

  const lake = await startSeaweedFs(port, join(data, 'seaweedfs'));
  started.push(lake);
  const trino = values.trino ? await startTrino(port + 9, join(data, 'trino'), lake) : undefined;
  if (trino) started.push(trino);
  console.log(`The lake is up, with its data in ${data}. Ctrl+C stops it.\nPut this in a project's profiles.yml:\n`);
  console.log(profilesOf(lake, trino));
} catch (error) {
  console.error(error.message);
  await stop(1);
}
