/** The entry of the Python worker under Node. */
import { parentPort, workerData } from 'node:worker_threads';
import { pythonWorker } from './worker';

/** The URLs of the libraries, which the owner has resolved. */
export type LibraryUrls = Record<'runtime' | 'loader' | 'duckdb', string>;

const urls = workerData as LibraryUrls;

// Pyodide takes this for a browser's worker, so it never holds Node's files, sockets or child processes.
Reflect.deleteProperty(globalThis, 'process');
Object.assign(globalThis, { self: globalThis, WorkerGlobalScope: Object, location: new URL('file:///') });

const handle = pythonWorker({
  post: (reply, transfer) => parentPort?.postMessage(reply, transfer),
  importPyodide: () => import(/* @vite-ignore */ urls.runtime).then(() => import(/* @vite-ignore */ urls.loader)),
  importDuckDB: () => import(/* @vite-ignore */ urls.duckdb),
});
parentPort?.on('message', handle);
