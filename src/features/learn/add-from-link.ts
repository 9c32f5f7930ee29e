import { UserError } from '../../core/diagnostic';
import { downloadChapter, MAX_CHAPTER_BYTES } from '../../core/learn/import-chapter';
import type { Downloaded, Wanted } from './download.worker';
import { addChapter, type Shelved } from './shelf';

const PATIENCE_MS = 120_000;

export function linkProblem(link: string): string | undefined {
  return /^https?:\/\//i.test(link) && URL.canParse(link) ? undefined : 'A link starts with https://.';
}

async function get(url: string): Promise<Blob> {
  const worker = new Worker(new URL('./download.worker.ts', import.meta.url), { type: 'module' });
  const answer = await new Promise<Downloaded>((resolve) => {
    worker.addEventListener('message', ({ data }) => resolve(data));
    worker.addEventListener('error', () => resolve({ problem: 'The download could not start.' }));
    setTimeout(resolve, PATIENCE_MS, { problem: 'The server took too long.' });
    worker.postMessage({ url, mostBytes: MAX_CHAPTER_BYTES } satisfies Wanted);
  });
  worker.terminate();
  if ('problem' in answer) throw new UserError(answer.problem, { file: url });
  return answer.blob;
}

export async function addFromLink(link: string): Promise<Shelved> {
  const problem = linkProblem(link);
  if (problem) throw new UserError(problem);
  return addChapter(await downloadChapter(link, get), link);
}
