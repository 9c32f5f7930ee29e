import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { appServer } from './serve';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it('relays its own page to the configured server, and nobody else to anywhere else', async () => {
  const seen: unknown[] = [];
  const other = await listen(createServer((_, response) => response.end(String(seen.push('the other server')))));
  const catalog = await listen(
    createServer(async (sent, response) => {
      if (sent.url === '/moved') return response.writeHead(307, { location: other }).end();
      seen.push([sent.url, sent.headers.authorization, sent.headers.cookie, await text(sent)]);
      response.writeHead(409, { 'content-type': 'text/html' }).end('taken');
    }),
  );
  const page = await listen(appServer(mkdtempSync(join(tmpdir(), 'freshet-')), [catalog]));

  async function post(to: string, more = {}) {
    const headers = {
      'x-relay-to': to,
      'sec-fetch-site': 'same-origin',
      authorization: 'Bearer t',
      cookie: 'a=b',
      ...more,
    };
    const [response] = await once(request(`${page}/relay`, { method: 'POST', headers }).end('rows'), 'response');
    return [response.statusCode, response.headers['content-type'], await text(response)];
  }

  expect(await post(`${catalog}/v1/t?x=1`)).toEqual([409, 'application/octet-stream', 'taken']);
  expect((await post(other))[0]).toBe(403);
  expect((await post(`${catalog}/moved`))[0]).toBe(502);
  expect((await post(catalog, { origin: other }))[0]).toBe(403);
  expect((await post(catalog, { 'sec-fetch-site': 'same-site' }))[0]).toBe(403);
  expect((await post(catalog, { 'content-length': 512 * 2 ** 20 + 1 }))[0]).toBe(413);
  expect(seen).toEqual([['/v1/t?x=1', 'Bearer t', undefined, 'rows']]);
});
