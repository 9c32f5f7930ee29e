/** Leaves the Python worker with nothing but computation: no network, no storage, no files and no way to load code. */

const KEPT = new Set(
  `globalThis self undefined NaN Infinity Object Array Boolean Number String Symbol BigInt Date RegExp Map Set WeakMap
  WeakSet WeakRef FinalizationRegistry Promise Proxy Reflect JSON Math Intl Atomics Iterator WebAssembly constructor
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError DOMException
  ArrayBuffer SharedArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array
  Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array Buffer
  parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent escape unescape atob btoa
  TextEncoder TextDecoder URL URLSearchParams Headers Request Response ReadableStream WritableStream TransformStream
  AbortController AbortSignal Event EventTarget MessageChannel MessagePort structuredClone
  setTimeout clearTimeout setInterval clearInterval queueMicrotask performance crypto console location
  Function eval fetch`.split(/\s+/),
);

function refuse(): never {
  throw new EvalError('Python cannot run JavaScript in Freshet.');
}

/** Running text as code would lead to `import()`, which cannot be taken away. */
function forbidEval(): void {
  for (const example of [() => {}, async () => {}, function* () {}, async function* () {}]) {
    Object.defineProperty(Object.getPrototypeOf(example), 'constructor', { value: refuse });
  }
  refuse.prototype = Function.prototype;
  Object.assign(globalThis, { Function: refuse, eval: refuse });
}

/** Deletes every global that is not known to be harmless, so that one added by a later browser goes too. */
export function confine(): void {
  for (let scope = globalThis; scope !== Object.prototype; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope)) if (!KEPT.has(name)) Reflect.deleteProperty(scope, name);
  }
  forbidEval();
}

/** Replaces `fetch` with one that knows only the files in the map, by the last part of their URL. */
export function fetchOnlyFrom(files: ReadonlyMap<string, ArrayBuffer>): void {
  for (let scope = globalThis; scope; scope = Object.getPrototypeOf(scope)) Reflect.deleteProperty(scope, 'fetch');
  globalThis.fetch = async (target) => {
    const name = String(target instanceof Request ? target.url : target).replace(/.*\//, '');
    const bytes = files.get(name);
    if (!bytes) throw new TypeError('Python cannot reach the network in Freshet.');
    return new Response(bytes, { headers: name.endsWith('.wasm') ? { 'content-type': 'application/wasm' } : {} });
  };
}

/** Python reads the time through `Date`. This puts it in UTC, and returns a function that sets it. */
export function ownClock(): (now: number) => void {
  const dates = Date.prototype as unknown as Record<string, unknown>;
  for (const name of Object.getOwnPropertyNames(dates)) {
    if (/^[gs]etUTC/.test(name)) dates[name.replace('UTC', '')] = dates[name];
  }
  dates['getTimezoneOffset'] = () => 0;
  return (now) => {
    const setAt = performance.now();
    Date.now = () => now + Math.floor(performance.now() - setAt);
  };
}
