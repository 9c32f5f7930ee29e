/** Recording what the learner does in a step, and grading it as the project changes. */
import { useCallback, useEffect, useState } from 'react';
import { gradeStep } from '../../core/learn/check';
import type { Answer, Attempt, Grade, Step } from '../../core/learn/model';
import type { StepRecord } from '../../core/learn/progress';
import { useProject } from '../../state/project';
import { useRun } from '../../state/run';
import { useAsync } from '../../ui/use-async';
import { progressOf, saveProgress, type Shelved } from './shelf';
import { stageOf } from './sitting';

/** So that a step is graded when the typing pauses, and not on each key. */
const PAUSE_MS = 150;

export function noteStep(shelved: Shelved, { id }: Step, changes: StepRecord): void {
  const { steps } = progressOf(shelved);
  saveProgress(shelved, { steps: { ...steps, [id]: { ...steps[id], ...changes } } });
}

function changeAttempt(shelved: Shelved, change: (attempt: Attempt) => Partial<Attempt>): void {
  const { at } = progressOf(shelved);
  if (at) saveProgress(shelved, { at: { ...at, attempt: { ...at.attempt, ...change(at.attempt) } } });
}

export function noteAnswer(shelved: Shelved, place: number, answer: Answer): void {
  changeAttempt(shelved, ({ answers }) => ({ answers: { ...answers, [place]: answer } }));
}

export function noteCommand(shelved: Shelved, line: string): void {
  changeAttempt(shelved, ({ commands }) => ({ commands: [...new Set([...commands, line])] }));
}

function notePassed(shelved: Shelved, step: Step): void {
  const { at, steps } = progressOf(shelved);
  if (at?.step !== step.id) return;
  saveProgress(shelved, { at: { ...at, passed: true } });
  if (!steps[step.id]?.passedAt) noteStep(shelved, step, { passedAt: new Date().toISOString() });
}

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
      useRun.subscribe(({ command, nodes }, before) => {
        if (before.command === undefined || command === before.command) return;
        noteCommand(shelved, before.command);
        if (nodes !== before.nodes && before.nodes.size > 0) check();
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
