/** The entry of the Python worker in the page. */
import runtimeUrl from 'pyodide/pyodide.asm.js?url';
import loaderUrl from 'pyodide/pyodide.mjs?url';
import type { WorkerRequest } from './protocol';
import { pythonWorker } from './worker';

// Taken now: the worker's globals are gone by the time that Python runs.
const post = self.postMessage.bind(self);

const handle = pythonWorker({
  post: (reply, transfer) => post(reply, { transfer }),
  importPyodide: () => import(/* @vite-ignore */ runtimeUrl).then(() => import(/* @vite-ignore */ loaderUrl)),
  importDuckDB: () => import('@duckdb/duckdb-wasm/blocking'),
});
self.addEventListener('message', (event: MessageEvent<WorkerRequest>) => void handle(event.data));
