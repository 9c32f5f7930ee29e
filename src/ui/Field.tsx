import { cloneElement, useId, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { classes } from './classes';
import styles from './Field.module.css';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Shown in place of the hint. */
  error?: string;
  /** One `Input` or `Select`. */
  children: ReactElement<ComponentProps<'input'>>;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  return (
    <div className={styles.field}>
      <label className={styles.label} htmlFor={id}>
        {label}
      </label>
      {cloneElement(children, { id, 'aria-invalid': !!error, 'aria-describedby': note ? `${id}-note` : undefined })}
      {note && (
        <p id={`${id}-note`} className={error ? styles.error : styles.hint} role={error ? 'alert' : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}

/** A small control fits in a bar, or in a dense list of settings. */
type ControlProps<Tag extends 'input' | 'select'> = ComponentProps<Tag> & { small?: boolean };

export function Input({ small, className, ...rest }: ControlProps<'input'>): ReactNode {
  return (
    <input
      className={classes(styles.control, small && styles.small, className)}
      autoComplete="off"
      spellCheck={false}
      {...rest}
    />
  );
}

export function Select({ small, className, ...rest }: ControlProps<'select'>): ReactNode {
  return <select className={classes(styles.control, styles.select, small && styles.small, className)} {...rest} />;
}

export function Checkbox({ label, ...rest }: ComponentProps<'input'> & { label: ReactNode }): ReactNode {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}
