import { useEffect, useState } from 'react';

export type Work<T> = (signal: AbortSignal) => Promise<T>;

export interface Async<T> {
  /** While `pending`, it is the answer to earlier work. */
  value?: T;
  error?: unknown;
  pending: boolean;
}

/** Does `work`, which must be memoised, and cancels it when it is replaced. Undefined work waits. */
export function useAsync<T>(work: Work<T> | undefined): Async<T> {
  const [outcome, setOutcome] = useState<{ work?: Work<T>; value?: T; error?: unknown }>({});
  useEffect(() => {
    const controller = new AbortController();
    work?.(controller.signal).then(
      (value) => controller.signal.aborted || setOutcome({ work, value }),
      (error: unknown) => controller.signal.aborted || setOutcome({ work, error }),
    );
    return () => controller.abort();
  }, [work]);
  const pending = work === undefined || outcome.work !== work;
  return { value: outcome.value, error: pending ? undefined : outcome.error, pending };
}
