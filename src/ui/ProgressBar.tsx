import type { ReactNode } from 'react';
import { classes } from './classes';
import styles from './ProgressBar.module.css';

interface ProgressBarProps {
  label: string;
  /** From 0 to 1. Without it, the bar shows only that work is going on. */
  fraction?: number;
  className?: string;
}

export function ProgressBar({ label, fraction, className }: ProgressBarProps): ReactNode {
  const percent = fraction === undefined ? undefined : Math.round(fraction * 100);
  return (
    <div className={classes(styles.track, className)} role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div className={percent === undefined ? styles.unknown : styles.fill} style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}
