import { Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toastError } from '../../state/notices';
import { setPreference, usePreference } from '../../state/preferences';
import { useOpened } from '../../state/project';
import { Banner } from '../../ui/Banner';
import { Button, IconButton } from '../../ui/Button';
import { startFromFile } from './project-actions';
import { EXAMPLE_ID, WELCOME } from './welcome';

export function WelcomeBanner(): ReactNode {
  const isExample = useOpened().info.id === EXAMPLE_ID;
  if (!usePreference(WELCOME) || !isExample) return null;
  const actions = (
    <>
      <Button size="small" icon={Upload} onClick={() => startFromFile().catch(toastError)}>
        Start from your own file
      </Button>
      <IconButton size="small" icon={X} label="Hide this welcome" onClick={() => setPreference(WELCOME, false)} />
    </>
  );
  return (
    <Banner action={actions}>
      This example is live: click a node to see its rows, or edit its SQL. Everything stays on this device.
    </Banner>
  );
}
