import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './ViewSwitch.module.css';

interface ViewSwitchProps<Id extends string> {
  /** Its accessible name. */
  label: string;
  views: readonly { id: Id; label: string }[];
  value: Id;
  onChange(id: Id): void;
}

/** Chooses among ways of showing one thing. */
export function ViewSwitch<Id extends string>({ label, views, value, onChange }: ViewSwitchProps<Id>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      className={styles.views}
      aria-label={label}
      value={value}
      onValueChange={(id: Id | '') => id && onChange(id)}
    >
      {views.map((view) => (
        <ToggleGroup.Item key={view.id} value={view.id} className={styles.view}>
          {view.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
