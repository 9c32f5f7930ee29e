/** Grading a step as the project changes. */
import { useCallback, useEffect, useState } from 'react';
import { gradeStep } from '../../core/learn/check';
import type { Attempt, Grade, Step } from '../../core/learn/model';
import { useProject } from '../../state/project';
import { useRun } from '../../state/run';
import { useAsync } from '../../ui/use-async';
import { noteCommand, notePassed } from './notes';
import type { Shelved } from './shelf';
import { stageOf } from './sitting';

/** So that a step is graded when the typing pauses, and not on each key. */
const PAUSE_MS = 150;

export interface Grading {
  grade: Grade;
  pending: boolean;
  /** Whether the learner has asked about the files as they stand, by a run or by `check`. Typing is not asking. */
  asked: boolean;
  check(): void;
}

export function useGrading(shelved: Shelved, step: Step, attempt: Attempt, passed: boolean): Grading {
  const survey = useProject((state) => (state.surveying ? undefined : state.survey));
  const files = useProject((state) => state.files);
  const isRunning = useRun(({ command }) => command !== undefined);
  const [asking, setAsking] = useState<{ files: unknown }>();
  const check = useCallback(() => setAsking({ files: useProject.getState().files }), []);

  useEffect(
    () =>
      useRun.subscribe(({ command, log }, before) => {
        if (before.command === undefined || command === before.command) return;
        const logged = log === before.log ? undefined : log.at(-1);
        noteCommand(shelved, before.command, logged?.report);
        if (logged || /^(run|undo|env)\b/.test(before.command)) check();
      }),
    [shelved, check],
  );

  const work = useCallback(
    async (signal: AbortSignal) => {
      if (asking?.files !== useProject.getState().files) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      signal.throwIfAborted();
      const grade = await gradeStep(stageOf(shelved), step, attempt);
      if (!grade.miss && !signal.aborted) notePassed(shelved, step);
      return grade;
    },
    // oxlint-disable-next-line react/exhaustive-deps -- a new survey means that the project has changed
    [shelved, step, attempt, asking, survey],
  );
  const { value, pending } = useAsync(passed || isRunning || !survey ? undefined : work);
  const grade = passed ? { met: step.checks.length } : (value ?? { met: 0 });
  return { grade, pending: pending && !passed, asked: asking?.files === files, check };
}
