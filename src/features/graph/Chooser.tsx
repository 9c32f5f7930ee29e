import { Command } from 'cmdk';
import { useState, type ReactNode } from 'react';
import { Dialog } from '../../ui/Dialog';
import styles from './Chooser.module.css';
import { useGraphView, type Choice } from './graph-view';

const MOST_SHOWN = 40;

function close(): void {
  useGraphView.setState({ chooser: undefined });
}

/** Those with every word of the search, the closest in length first. */
function matching(choices: readonly Choice[], search: string): readonly Choice[] {
  const words = search.toLowerCase().match(/\S+/g);
  if (!words) return choices;
  return choices
    .filter(({ label, detail }) => words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)))
    .toSorted((a, b) => a.label.length - b.label.length);
}

export function Chooser({ title, choices }: { title: string; choices: readonly Choice[] }): ReactNode {
  const [search, setSearch] = useState('');
  const found = matching(choices, search);
  return (
    <Dialog title={title} bare onClose={close}>
      <Command label={title} shouldFilter={false}>
        <Command.Input className={styles.input} placeholder={title} value={search} onValueChange={setSearch} />
        <Command.List className={styles.list}>
          {found.slice(0, MOST_SHOWN).map(({ label, detail, choose }) => (
            <Command.Item
              key={label}
              className={styles.item}
              onSelect={() => {
                close();
                choose();
              }}
            >
              <span className={styles.label}>{label}</span> <span className={styles.detail}>{detail}</span>
            </Command.Item>
          ))}
        </Command.List>
        {found.length === 0 && <p className={styles.note}>Nothing matches.</p>}
        {found.length > MOST_SHOWN && <p className={styles.note}>Type to search {found.length - MOST_SHOWN} more.</p>}
      </Command>
    </Dialog>
  );
}
