// A Trino coordinator and one worker, each in its own JVM, over the local catalog.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install, launch, LOOPBACK, requireFree } from './programs.mjs';

const JVM = [
  '-Xmx2G',
  '-XX:+UseG1GC',
  '-XX:+ExitOnOutOfMemoryError',
  // Queries here are short, so the optimising compiler would only slow the start.
  '-XX:TieredStopAtLevel=1',
  '-XX:ReservedCodeCacheSize=256M',
  '-Duser.timezone=UTC',
  '-Djava.net.preferIPv4Stack=true',
];

function writeProperties(path, properties) {
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(path, lines.join(''));
}

function startNode({ role, port, coordinator, lake, folder }) {
  const { prefix, program } = install('trino');
  const home = join(prefix, 'opt/trino-server');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, 'etc/catalog'), { recursive: true });
  // One plugin of the forty-odd, which would each add to the start.
  mkdirSync(join(folder, 'plugin'));
  symlinkSync(join(home, 'plugin/iceberg'), join(folder, 'plugin/iceberg'));

  writeProperties(join(folder, 'etc/config.properties'), {
    coordinator: role === 'coordinator',
    ...(role === 'coordinator' && { 'node-scheduler.include-coordinator': false }),
    'node.id': role,
    'node.environment': 'freshet',
    'node.bind-ip': LOOPBACK,
    'node.internal-address': LOOPBACK,
    'http-server.http.port': port,
    'http-server.log.enabled': false,
    'discovery.uri': coordinator,
    'tracing.enabled': false,
  });
  writeProperties(join(folder, 'etc/catalog/lake.properties'), {
    'connector.name': 'iceberg',
    'iceberg.catalog.type': 'rest',
    'iceberg.rest-catalog.uri': lake.catalog,
    'iceberg.rest-catalog.warehouse': lake.warehouse,
    'iceberg.file-format': 'PARQUET',
    'iceberg.extended-statistics.enabled': false,
    'fs.hadoop.enabled': false,
    'fs.native-s3.enabled': true,
    's3.endpoint': lake.storage.endpoint,
    's3.region': lake.storage.region,
    's3.path-style-access': true,
    's3.aws-access-key': lake.storage.accessKeyId,
    's3.aws-secret-key': lake.storage.secretAccessKey,
  });
  const args = ['-cp', join(home, 'lib/*'), ...JVM, '-Dconfig=etc/config.properties', 'io.trino.server.TrinoServer'];
  return launch(program, args, folder);
}

/** Takes `port` for the coordinator, and the next for the worker. */
export async function startTrino(port, folder, lake) {
  await requireFree([port, port + 1]);
  const coordinator = `http://${LOOPBACK}:${port}`;
  const nodes = ['coordinator', 'worker'].map((role, index) => {
    const node = startNode({ role, port: port + index, coordinator, lake, folder: join(folder, role) });
    const isUp = async () => !(await (await fetch(`http://${LOOPBACK}:${port + index}/v1/info`)).json()).starting;
    return { ...node, started: node.until(isUp) };
  });
  await Promise.all(nodes.map((node) => node.started));
  // Trino keeps nothing of its own, so there is nothing for a gentler stop to save.
  return { uri: coordinator, catalog: 'lake', stop: () => Promise.all(nodes.map((node) => node.stop('SIGKILL'))) };
}
