/**
 * Fetches one wheel from the address that the user agreed to. A worker that is loaded from a URL is not under the
 * page's Content-Security-Policy, so the page itself, and Python, can stay closed to the network.
 */
import { messageOf } from '../../core/diagnostic';
import { fetchBytes } from './wheels';

export type Downloaded = { bytes: ArrayBuffer } | { problem: string };

self.addEventListener('message', ({ data: url }: MessageEvent<string>) => {
  fetchBytes(url).then(
    (bytes) => self.postMessage({ bytes }, { transfer: [bytes] }),
    (error: unknown) => self.postMessage({ problem: messageOf(error) }),
  );
});
