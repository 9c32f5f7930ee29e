import { Upload } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { usePastedCells } from '../import/use-pasted-cells';
import { addFiles } from './add-files';
import { chosenFrom, droppedFiles } from './choose-files';
import styles from './DropZone.module.css';

/** The folder of the tree's row under the pointer. */
function folderAt({ target }: DragEvent): string | undefined {
  return target instanceof Element
    ? target.closest<HTMLElement>('[data-folder]')?.dataset.folder || undefined
    : undefined;
}

/** Takes files that are dropped anywhere on the page, or given to its file input. */
export function DropZone(): ReactNode {
  const [drag, setDrag] = useState<{ folder: string | undefined }>();
  usePastedCells();

  useEffect(() => {
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // Left alone, the browser would open the file in place of the page, and the editor would paste its name.
      event.preventDefault();
      event.stopPropagation();
      const folder = folderAt(event);
      if (event.type === 'drop') void addFiles(droppedFiles(event.dataTransfer), folder);
      const isOver = event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null);
      setDrag((before) => (!isOver ? undefined : before && before.folder === folder ? before : { folder }));
    }
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return (
    <>
      <input
        type="file"
        multiple
        hidden
        aria-label="Add files"
        onChange={({ target }) => {
          if (target.files?.length) void addFiles(chosenFrom(target.files));
          // Or choosing the same file again would not count as a change.
          target.value = '';
        }}
      />
      {drag && (
        <div className={styles.zone}>
          <div className={styles.card}>
            <Upload aria-hidden />
            <strong>Drop to add to {drag.folder ? `${drag.folder}/` : 'the project'}</strong>
            New data becomes a source. A file of the same name is replaced. Nothing leaves this device.
          </div>
        </div>
      )}
    </>
  );
}
