import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './EmptyState.module.css';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** One sentence. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.empty}>
      <Icon className={styles.icon} aria-hidden />
      <p className={styles.title}>{title}</p>
      {children && <div className={styles.sentence}>{children}</div>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}
