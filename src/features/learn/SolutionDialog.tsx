import { structuredPatch } from 'diff';
import { useCallback, type ReactNode } from 'react';
import { rightAnswer } from '../../core/learn/check-answers';
import { isQuestion, type Action, type Stage } from '../../core/learn/model';
import { learnersFile } from '../../core/learn/play';
import { listOf } from '../../core/words';
import { toastError } from '../../state/notices';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useAsync } from '../../ui/use-async';
import type { StepProps } from './Lesson';
import { noteAnswer } from './notes';
import { Prose } from './Prose';
import { act, stageOf } from './sitting';
import styles from './SolutionDialog.module.css';

const MOVES = {
  'next-day': 'move the clock on',
  late: 'make a file late',
  deliver: 'deliver the late file',
  correct: 'correct the file',
  shorten: 'shorten the file',
  append: 'set the strategy to Append',
  'stop-appending': 'set the strategy back',
};
const CONTEXT_LINES = 4;

async function partOf(stage: Stage, action: Action): Promise<ReactNode> {
  if (action.type === 'run')
    return <Prose text={action.run === 'run' ? 'Press **Run**.' : `Enter \`${action.run}\`.`} />;
  if (action.type === 'simulate')
    return `In the simulator, ${MOVES[action.simulate]}${action.day ? ` (${action.day})` : ''}.`;
  if (action.type === 'remove') return `Delete ${action.remove}.`;
  if (action.type === 'forget') return 'Wipe the stored results.';
  const yours = (await stage.workspace.files.readText(await learnersFile(stage, action.write))) ?? '';
  const { hunks } = structuredPatch('', '', yours, action.text, '', '', { context: CONTEXT_LINES });
  if (hunks.length === 0) return `${action.write} is already as it should be.`;
  const lines = hunks
    .flatMap((hunk, index) => [...(index > 0 ? [' …'] : []), ...hunk.lines])
    .filter((line) => !line.startsWith('\\'));
  return (
    <>
      Change <code>{action.write}</code>:
      <pre className={styles.diff}>
        {lines.map((line, index) => {
          const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
          return <Line key={index}>{`${line[0]} ${line.slice(1)}`}</Line>;
        })}
      </pre>
    </>
  );
}

/** Several edits to a file in a row are shown as one. */
function isOverwritten(action: Action, next: Action | undefined): boolean {
  return action.type === 'write' && next?.type === 'write' && next.write === action.write;
}

export function SolutionDialog({ shelved, step, onClose }: StepProps & { onClose(): void }): ReactNode {
  const { value: parts } = useAsync(
    useCallback(() => {
      const shown = step.solution.filter((action, index) => !isOverwritten(action, step.solution[index + 1]));
      return Promise.all(shown.map((action) => partOf(stageOf(shelved), action)));
    }, [shelved, step]),
  );

  async function apply(): Promise<void> {
    onClose();
    for (const [place, check] of step.checks.entries())
      if (isQuestion(check)) noteAnswer(shelved, place, rightAnswer(check));
    const problem = await act(shelved, 'apply the solution', step.solution);
    if (problem) toastError(problem);
  }

  const actions = (
    <>
      <Button onClick={onClose}>I'll do it myself</Button>
      <Button variant="primary" type="submit">
        Apply the solution
      </Button>
    </>
  );
  return (
    <Dialog title="One solution" size="medium" actions={actions} onSubmit={apply} onClose={onClose}>
      <ol className={styles.parts}>
        {step.checks.filter(isQuestion).map((check) => (
          <li key={check.goal}>
            <Prose text={check.goal} />
            <strong>{listOf(rightAnswer(check)) || 'None'}</strong>
          </li>
        ))}
        {parts?.map((part, index) => (
          <li key={index}>{part}</li>
        ))}
      </ol>
    </Dialog>
  );
}
