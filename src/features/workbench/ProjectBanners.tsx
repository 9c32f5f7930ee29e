import type { ReactNode } from 'react';
import { toastError } from '../../state/notices';
import { opened, useProject } from '../../state/project';
import { openDialog } from '../../state/view';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';

export function FollowerBanner(): ReactNode {
  if (useProject(({ role }) => role) === 'writer') return null;
  const takeOver = (
    <Button size="small" onClick={() => opened().storage.takeOver().catch(toastError)}>
      Edit here
    </Button>
  );
  return (
    <Banner tone="info" action={takeOver}>
      This project is open for editing in another tab. This tab follows its changes.
    </Banner>
  );
}

export function UnsavedBanner(): ReactNode {
  const problem = useProject(({ saveProblem }) => saveProblem);
  if (!problem) return null;
  const actions = (
    <>
      <Button size="small" onClick={() => openDialog('storage')}>
        Storage…
      </Button>
      <Button size="small" onClick={() => opened().storage.save().catch(toastError)}>
        Save again
      </Button>
    </>
  );
  return (
    <Banner tone="error" action={actions}>
      <strong>Your latest edits are not saved.</strong> {problem}
    </Banner>
  );
}

export function UnreadableBanner(): ReactNode {
  const problem = useProject(({ surveyProblem }) => surveyProblem);
  return problem && <Banner tone="error">{problem}</Banner>;
}
