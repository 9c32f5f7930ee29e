/**
 * Serves one build of the app from a cache, so that it works offline. A newer build waits until no tab uses this one,
 * so a page never loses the scripts that it has yet to load. This file imports nothing: it is a classic script.
 */

/** Put in by the build. Paths start at the app's folder. */
declare const BUILD: { id: string; atOnce: string[]; onFirstUse: string[] };

interface WorkerEvent extends MessageEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// TypeScript cannot have the types of a page and of a worker in one program.
const worker = self as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void>; matchAll(options: object): Promise<{ url: string }[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const SCOPE = worker.registration.scope;
/** One host may serve several copies of the app, each from its own path. */
const CACHE_PREFIX = `freshet ${SCOPE} `;
const CACHE = CACHE_PREFIX + BUILD.id;
const PATHS = new Set([...BUILD.atOnce, ...BUILD.onFirstUse]);

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  async function keep(path: string): Promise<void> {
    const url = SCOPE + path;
    // The name of an asset holds a hash of its content, so an earlier build's copy is as good.
    const isAsset = path.startsWith('assets/');
    const earlier = isAsset ? await caches.match(url) : undefined;
    if (earlier) await cache.put(url, earlier);
    else if (BUILD.atOnce.includes(path)) await cache.add(new Request(url, { cache: isAsset ? 'default' : 'reload' }));
  }
  await Promise.all([...PATHS].map(keep));
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function serve(event: WorkerEvent, url: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(url, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(event.request);
  if (response.status === 200) event.waitUntil(cache.put(url, response.clone()));
  return response;
}

/** The page asks for this when the user chooses to update. It is refused while another tab is open. */
async function takeOver(): Promise<boolean> {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  const isAlone = tabs.filter(({ url }) => url.startsWith(SCOPE)).length <= 1;
  if (isAlone) await worker.skipWaiting();
  return isAlone;
}

worker.addEventListener('install', (event) => event.waitUntil(install()));
worker.addEventListener('activate', (event) => event.waitUntil(activate()));
worker.addEventListener('message', (event) => void takeOver().then((done) => event.ports[0]?.postMessage(done)));
worker.addEventListener('fetch', (event) => {
  const [url = ''] = event.request.url.split(/[?#]/);
  const path = url.slice(SCOPE.length).replace(/^index\.html$/, '');
  if (event.request.method === 'GET' && url.startsWith(SCOPE) && PATHS.has(path))
    event.respondWith(serve(event, SCOPE + path));
});
