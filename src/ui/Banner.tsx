import { CircleCheck, CircleX, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './Badge';
import styles from './Banner.module.css';
import { classes } from './classes';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  error: CircleX,
};

interface BannerProps {
  tone?: Tone;
  action?: ReactNode;
  /** Lifts it off the page, as a toast. */
  floating?: boolean;
  children: ReactNode;
}

/** A message across the top of a pane. */
export function Banner({ tone = 'neutral', action, floating, children }: BannerProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      className={classes(styles.banner, floating && styles.floating)}
      data-tone={tone}
      role={tone === 'error' ? 'alert' : 'status'}
    >
      <Icon className={styles.icon} aria-hidden />
      <div className={styles.message}>{children}</div>
      {action}
    </div>
  );
}
