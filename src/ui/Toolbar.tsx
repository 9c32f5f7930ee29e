import type { ReactNode } from 'react';
import styles from './Toolbar.module.css';

/** The bar at the top of a pane: what it shows on the left, its tools on the right. */
export function Toolbar({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.toolbar}>
      <div className={styles.title}>{title}</div>
      {children}
    </div>
  );
}
