/** Makes one GET. The page's own policy allows it no outside request, and a worker does not inherit that policy. */
export interface Wanted {
  url: string;
  mostBytes: number;
}

export type Downloaded = { blob: Blob } | { problem: string };

async function get({ url, mostBytes }: Wanted): Promise<Downloaded> {
  const response = await fetch(url, { credentials: 'omit', referrerPolicy: 'no-referrer' });
  if (!response.ok || !response.body) return { problem: `The server answered ${response.status}.` };
  const chunks: BlobPart[] = [];
  let size = 0;
  for await (const chunk of response.body) {
    chunks.push(chunk);
    // One byte too many is enough for the caller to refuse it.
    if ((size += chunk.length) > mostBytes) break;
  }
  return { blob: new Blob(chunks) };
}

addEventListener('message', async ({ data }: MessageEvent<Wanted>) => {
  const problem = 'The server cannot be reached, or does not let other sites read it (Access-Control-Allow-Origin).';
  postMessage(await get(data).catch(() => ({ problem })));
});
