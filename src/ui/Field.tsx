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

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={classes(styles.control, className)} autoComplete="off" spellCheck={false} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return <select className={classes(styles.control, className)} {...rest} />;
}

export function Checkbox({ label, ...rest }: ComponentProps<'input'> & { label: ReactNode }): ReactNode {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}
