import { Check, type LucideIcon } from 'lucide-react';
import { ContextMenu as Context, DropdownMenu as Dropdown } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { classes } from './classes';
import styles from './floating.module.css';
import { Shortcut } from './Shortcut';

export interface MenuItem {
  label: string;
  onSelect(): void;
  icon?: LucideIcon;
  shortcut?: string;
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
}

/** False and undefined are left out, so an entry can be written `condition && {...}`. */
export type MenuEntry = MenuItem | { heading: string } | 'separator' | false | undefined;

/** A function is called when the menu opens. */
type Items = readonly MenuEntry[] | (() => readonly MenuEntry[]);

function Entries({ items, parts }: { items: Items; parts: typeof Dropdown | typeof Context }): ReactNode {
  return (typeof items === 'function' ? items() : items).map((entry, index) => {
    if (!entry) return null;
    if (entry === 'separator') return <parts.Separator key={index} className={styles.separator} />;
    if ('heading' in entry) {
      return (
        <parts.Label key={index} className={styles.heading}>
          {entry.heading}
        </parts.Label>
      );
    }
    const Item = entry.checked === undefined ? parts.Item : parts.CheckboxItem;
    return (
      <Item
        key={index}
        className={classes(styles.item, entry.danger && styles.danger)}
        checked={entry.checked}
        disabled={entry.disabled}
        onSelect={() => entry.onSelect()}
      >
        {entry.icon && <entry.icon aria-hidden />}
        {entry.label}
        {entry.shortcut && <Shortcut keys={entry.shortcut} />}
        {entry.checked && <Check className={styles.check} aria-hidden />}
      </Item>
    );
  });
}

interface MenuProps {
  trigger: ReactElement;
  items: Items;
  align?: 'start' | 'center' | 'end';
}

export function Menu({ trigger, items, align = 'start' }: MenuProps): ReactNode {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className={styles.menu} align={align} sideOffset={4} collisionPadding={8}>
          <Entries items={items} parts={Dropdown} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

/** Opens on a right click, or the menu key, on its child. */
export function ContextMenu({ items, children }: { items: Items; children: ReactElement }): ReactNode {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Context.Portal>
        <Context.Content className={styles.menu} collisionPadding={8}>
          <Entries items={items} parts={Context} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  );
}
