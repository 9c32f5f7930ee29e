import { useMemo, type ReactNode } from 'react';
import { describeDiff, rowsOfDiff } from '../../core/inspect/diff-text';
import type { Change, TableDiff } from '../../core/inspect/diff-tables';
import type { Tone } from '../../ui/Badge';
import { RowsGrid } from '../grid/RowsGrid';
import styles from './Diff.module.css';

const TONES: Record<Change, Tone> = { added: 'success', removed: 'error', changed: 'warning' };

interface TableDiffViewProps {
  diff: TableDiff;
  /** The accessible name of its grid. */
  label: string;
  note?: string;
  busy?: boolean;
}

/** What differs between two tables, in words and then row by row. It fills its parent. */
export function TableDiffView({ diff, label, note, busy }: TableDiffViewProps): ReactNode {
  const rows = useMemo(() => rowsOfDiff(diff), [diff]);

  // The grid's first column names the change, and the table's own follow.
  function toneOf(row: number, column: number): Tone | undefined {
    const { change, differing } = diff.sample[row] ?? {};
    if (change !== 'changed' || column === 0 || differing?.includes(column - 1)) return change && TONES[change];
    const ofColumn = diff.columns[column - 1]?.change;
    return ofColumn && ofColumn !== 'changed' ? TONES[ofColumn] : undefined;
  }

  return (
    <div className={styles.diff} aria-busy={busy}>
      <p className={styles.summary} role="status" aria-label="Summary of changes">
        {[...(note ? [note] : []), ...describeDiff(diff)].join(' ')}
      </p>
      {rows.rows.length > 0 && <RowsGrid rows={rows} label={label} toneOf={toneOf} busy={busy} />}
    </div>
  );
}
