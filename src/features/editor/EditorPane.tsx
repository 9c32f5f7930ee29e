import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import { useView } from '../../state/view';
import { EmptyState } from '../../ui/EmptyState';
import styles from './EditorPane.module.css';
import { FileEditor } from './FileEditor';

export function EditorPane(): ReactNode {
  const path = useView((state) => state.openFile);
  return (
    <div className={styles.pane}>
      {path === undefined ? (
        <EmptyState icon={FileCode} title="No file is open">
          Choose a node or a file to edit it.
        </EmptyState>
      ) : (
        <FileEditor path={path} />
      )}
    </div>
  );
}
