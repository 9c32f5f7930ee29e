import { toast, toastError } from '../state/notices';
import { useProject } from '../state/project';
import { useRun } from '../state/run';

/** Keeping a copy of the app competes with the first run for the network and the processor. */
const START_AFTER_MS = 3000;

async function update(waiting: ServiceWorker): Promise<void> {
  if (useRun.getState().command) return offerUpdate(waiting, 'Let the run finish first.');
  await useProject.getState().opened?.storage.save();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: isTakingOver }: MessageEvent<boolean>) => {
    if (!isTakingOver) offerUpdate(waiting, 'Close the other Freshet tabs first.');
    else if (waiting.state === 'activated') location.reload();
    else waiting.onstatechange = () => waiting.state === 'activated' && location.reload();
  };
  waiting.postMessage('take over', [port2]);
}

function offerUpdate(waiting: ServiceWorker, when = 'It starts the next time you open Freshet.'): void {
  const action = { label: 'Update now', run: () => void update(waiting).catch(toastError) };
  toast(`A new version is ready. ${when}`, { action });
}

async function register(): Promise<void> {
  const registration = await navigator.serviceWorker.register('./service-worker.js');
  const announce = (): void => void (registration.waiting && registration.active && offerUpdate(registration.waiting));
  const watch = (): void => registration.installing?.addEventListener('statechange', announce);
  registration.addEventListener('updatefound', watch);
  watch();
  announce();
}

/** Keeps a copy of the app for use offline. Where the browser will not, the app still works online. */
export function keepForOffline(): void {
  if (import.meta.env.PROD) setTimeout(() => register().catch(() => {}), START_AFTER_MS);
}
