import { createContext, use, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import styles from './Toolbar.module.css';

/** The free part of a bar above, which saves the content under it a bar of its own. Null until it is drawn. */
export const ToolSlot = createContext<HTMLElement | null | undefined>(undefined);

/** A title and tools, shown in the nearest `ToolSlot`, or else in a bar of their own. */
export function PaneTools({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  const slot = use(ToolSlot);
  const tools = (
    <>
      <div className={styles.facts}>{title}</div>
      {children}
    </>
  );
  if (slot === undefined) return <div className={styles.toolbar}>{tools}</div>;
  return slot && createPortal(tools, slot);
}
