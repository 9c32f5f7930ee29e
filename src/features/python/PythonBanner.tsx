import type { ReactNode } from 'react';
import { useLivePreview } from '../../state/live-preview';
import { refreshSurvey, useOpened, useProject } from '../../state/project';
import { usePythonRequest } from '../../state/python';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';

/** Says what the project's Python is waiting for. */
export function PythonBanner(): ReactNode {
  const { request } = usePythonRequest();
  const { info } = useOpened();
  const hasPython = useProject(({ files }) => request && [...files.keys()].some((path) => path.endsWith('.py')));
  if (request?.project !== info.id || !hasPython) return null;

  async function ask(): Promise<void> {
    if (!(await request?.ask())) return;
    usePythonRequest.setState({ request: undefined });
    useLivePreview.setState({ problem: undefined });
    // A new survey makes the preview, and any rule that reads this Python, try again.
    await refreshSurvey();
  }

  return (
    <Banner
      tone="info"
      action={
        <Button size="small" onClick={() => void ask()}>
          {request.action}
        </Button>
      }
    >
      {request.message}
    </Banner>
  );
}
