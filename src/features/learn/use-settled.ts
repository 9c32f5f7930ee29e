import { useMemo } from 'react';
import { useProject } from '../../state/project';
import { useRun } from '../../state/run';
import { useAsync, type Async, type Work } from '../../ui/use-async';

/** Long enough to pass over the gap between two keys, or two commands of one block. */
const PAUSE_MS = 150;

/** Does `work`, which must be memoised, each time the project comes to rest after an edit or a run. */
export function useSettled<T>(work: Work<T> | undefined): Async<T> {
  const survey = useProject((state) => (state.surveying ? undefined : state.survey));
  const isRunning = useRun(({ command }) => command !== undefined);
  return useAsync(
    useMemo(() => {
      if (!work || !survey || isRunning) return undefined;
      return async (signal: AbortSignal) => {
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        signal.throwIfAborted();
        return work(signal);
      };
    }, [work, survey, isRunning]),
  );
}
