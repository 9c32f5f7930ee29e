import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** What happens to a request: it is passed on, or the connection is cut before or after the server has it. */
export type Fate = 'pass' | 'lose request' | 'lose reply';

export const isCommit = ({ method, url }: IncomingMessage) => method === 'POST' && /\/tables\/\w+$/.test(url ?? '');

/** A network between the CLI and a server of the lake, which a test can hold up or break. */
export async function proxyTo(server: string) {
  const proxy: { url: string; fate(request: IncomingMessage): Fate | Promise<Fate> } = {
    url: '',
    fate: () => 'pass',
  };
  const listener = createServer(async (request, response) => {
    const body = await buffer(request);
    const fate = await proxy.fate(request);
    if (fate === 'lose request') return response.destroy();
    const { method, headers } = request;
    const [answer] = await once(forward(server + request.url, { method, headers }).end(body), 'response');
    const reply = await buffer(answer);
    if (fate === 'lose reply') response.destroy();
    else response.writeHead(answer.statusCode, answer.headers).end(reply);
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  proxy.url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  return proxy;
}
