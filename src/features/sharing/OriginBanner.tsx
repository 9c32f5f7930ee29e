import type { ReactNode } from 'react';
import { pausePreview } from '../../state/live-preview';
import { usePreference } from '../../state/preferences';
import { useOpened } from '../../state/project';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { lazyExport, Slot } from '../../ui/Slot';
import { folderKey } from './folder-key';

const FolderBanner = lazyExport(() => import('./FolderBanner'), 'FolderBanner');

/** What needs saying about a project that came from a link, or lives in a folder. */
export function OriginBanner(): ReactNode {
  const { info } = useOpened();
  const handle = usePreference<FileSystemDirectoryHandle>(folderKey(info.id));
  if (handle) {
    return (
      <Slot name="The folder" quiet>
        <FolderBanner handle={handle} />
      </Slot>
    );
  }
  const allow = (
    <Button size="small" onClick={() => pausePreview(false)}>
      Allow previews
    </Button>
  );
  return (
    info.dormant && (
      <Banner action={allow}>This is your own copy of a shared project. Nothing in it runs until you ask.</Banner>
    )
  );
}
