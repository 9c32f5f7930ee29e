import type { ReactNode } from 'react';
import type { Miss } from '../../core/learn/model';
import styles from './Goals.module.css';

/** Always in the page, so that a screen reader announces what appears in it. It quotes data, so it is not Markdown. */
export function Feedback({ miss }: { miss: Miss | undefined }): ReactNode {
  return (
    <p className={styles.feedback} role="status" data-tone={miss?.kind === 'wrong' ? 'warning' : 'info'}>
      {miss?.message.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </p>
  );
}
