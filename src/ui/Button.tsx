import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import styles from './Button.module.css';
import { classes } from './classes';
import { Tooltip } from './Tooltip';
import { useKeptFocus } from './use-kept-focus';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'link' | 'danger';
  size?: 'regular' | 'small';
  icon?: LucideIcon;
}

export function Button({
  variant = 'secondary',
  size = 'regular',
  icon: Icon,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const keepFocus = useKeptFocus(rest.disabled);
  return (
    <button
      type="button"
      className={classes(styles.button, styles[variant], styles[size], className)}
      onFocusCapture={keepFocus}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} className={classes(styles.square, className)} {...rest} />
    </Tooltip>
  );
}
