/** The right to edit a project, which one tab holds at a time and the next in line gets when that tab closes. */
export interface WriterLock {
  /** Takes it from the tab that holds it, and resolves once `onGained` has. */
  steal(): Promise<void>;
  release(): void;
}

interface LockHooks {
  onGained(): Promise<void>;
  onLost(): void;
}

// A page that is being reloaded lets go a moment after its successor starts.
const PATIENCE_MS = 300;

/** Joins the line, and resolves once this tab holds the lock or it is clear that another does. */
export async function requestWriterLock(name: string, { onGained, onLost }: LockHooks): Promise<WriterLock> {
  let claim = new AbortController();
  let isGranted = false;

  function request(steal: boolean): Promise<void> {
    claim.abort();
    claim = new AbortController();
    const { signal } = claim;
    const released = new Promise((resolve) => signal.addEventListener('abort', resolve));
    return new Promise((resolve, reject) => {
      const hold = async (): Promise<void> => {
        isGranted = true;
        await onGained().then(resolve, reject);
        await released;
      };
      navigator.locks.request(name, steal ? { steal } : { signal }, hold).catch(() => {
        if (signal.aborted) return;
        onLost();
        void request(false);
      });
    });
  }

  const gained = request(false);
  await Promise.race([gained, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  // On a busy machine the grant may only be slow.
  const { held = [], pending = [] } = await navigator.locks.query();
  const isContested = [held, pending].every((locks) => locks.some((lock) => lock.name === name));
  if (isGranted || !isContested) await gained;
  return { steal: () => request(true), release: () => claim.abort() };
}
