import type { ReactNode } from 'react';
import { formatShortcut } from './keys';
import styles from './Shortcut.module.css';

export function Shortcut({ keys }: { keys: string }): ReactNode {
  return (
    <kbd className={styles.keys} aria-hidden>
      {formatShortcut(keys)}
    </kbd>
  );
}
