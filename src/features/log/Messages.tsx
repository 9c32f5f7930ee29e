import type { ReactNode } from 'react';
import type { Report } from '../../core/commands/model';
import { StatusIcon } from '../../ui/StatusIcon';
import styles from './LogPane.module.css';

/** A command's errors and warnings. */
export function Messages({ report: { warnings = [], errors = [] } }: { report: Report }): ReactNode {
  return [...errors, ...warnings].map((message, index) => (
    <p key={index} className={styles.message}>
      {index >= errors.length ? <StatusIcon status="warning" /> : <StatusIcon status="failed" word="Error" />}
      {message}
    </p>
  ));
}
