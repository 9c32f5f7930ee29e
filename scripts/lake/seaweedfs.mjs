// SeaweedFS, as an S3 store and an Iceberg REST catalog in one process.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AwsClient } from 'aws4fetch';
import { install, ISOLATED, launch, LOOPBACK, requireFree } from './programs.mjs';

const BUCKET = 'warehouse';
// Not secrets: the store listens on loopback only. They make it check signatures as a real one does.
const KEYS = { accessKeyId: 'freshet', secretAccessKey: 'freshet-local-lake' };
const IDENTITIES = [
  { name: 'admin', credentials: [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }] },
  // This catalog knows no bearer tokens, so its clients come unsigned.
  { name: 'anonymous' },
].map((identity) => ({ ...identity, actions: ['Admin', 'Read', 'List', 'Write'] }));

/** Takes the nine ports from `port` up. */
export async function startSeaweedFs(port, folder) {
  const { program } = install('seaweedfs');
  const ports = ['s3.port.iceberg', 's3.port', 's3.port.grpc'];
  for (const part of ['master', 'volume', 'filer']) ports.push(`${part}.port`, `${part}.port.grpc`);
  const portOf = (name) => port + ports.indexOf(name);
  await requireFree(ports.map(portOf));

  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: IDENTITIES }));
  const options = {
    ...Object.fromEntries(ports.map((name) => [name, portOf(name)])),
    dir: folder,
    ip: LOOPBACK,
    'ip.bind': LOOPBACK,
    's3.ip.bind': LOOPBACK,
    s3: true,
    's3.config': 's3.json',
    's3.iam': false,
    's3.localSocket': 's3.sock',
    'filer.localSocket': 'filer.sock',
    // The default lets any web page call it.
    's3.allowedOrigins': 'none',
    'filer.allowedOrigins': 'none',
    'master.telemetry': false,
    'master.electionTimeout': '1s',
    'master.volumeSizeLimitMB': 1024,
    'volume.max': 0,
    'volume.preStopSeconds': 0,
  };
  const server = launch(program, ['server', ...Object.entries(options).map(([k, v]) => `-${k}=${v}`)], folder);

  const catalog = `http://${LOOPBACK}:${portOf('s3.port.iceberg')}`;
  const storage = { endpoint: `http://${LOOPBACK}:${portOf('s3.port')}`, region: 'us-east-1', ...KEYS };
  const s3 = new AwsClient({ ...KEYS, service: 's3', region: storage.region, retries: 0 });
  const master = `${LOOPBACK}:${portOf('master.port')}.${portOf('master.port.grpc')}`;

  await server.until(async () => (await fetch(`${catalog}/v1/config`)).ok);
  await server.until(async () => {
    if ((await s3.fetch(`${storage.endpoint}/${BUCKET}`, { method: 'HEAD' })).ok) return true;
    spawnSync(program, ['shell', `-master=${master}`], {
      input: `s3tables.bucket -create -name ${BUCKET} -account admin\n`,
      env: { ...ISOLATED, HOME: folder },
      timeout: 30_000,
    });
    return false;
  });
  return { catalog, warehouse: `s3://${BUCKET}`, storage, stop: () => server.stop() };
}
