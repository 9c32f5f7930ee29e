import type { ReactNode } from 'react';
import { host } from '../../state/host';
import { toastError } from '../../state/notices';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { useFolderSync } from './use-folder-sync';

export function FolderBanner({ handle }: { handle: FileSystemDirectoryHandle }): ReactNode {
  const problem = useFolderSync(handle);
  if (!problem) return null;
  const ask = async (): Promise<unknown> => (await host().openFolder(handle)).isAllowed(true);
  const reconnect = (
    <Button size="small" onClick={() => ask().catch(toastError)}>
      Reconnect
    </Button>
  );
  return (
    <Banner tone="warning" action={problem.needsPermission && reconnect}>
      {problem.needsPermission
        ? `The browser needs your permission to use the folder ${handle.name} again.`
        : `The folder ${handle.name} cannot be kept in step: ${problem.message}`}{' '}
      Until then, this is a copy that may be behind, and your edits stay in the browser.
    </Banner>
  );
}
