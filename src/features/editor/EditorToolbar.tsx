import { Ellipsis, Play, WandSparkles } from 'lucide-react';
import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import { useProject } from '../../state/project';
import { runCommand } from '../../state/run';
import { toast } from '../../state/notices';
import { showTab } from '../../state/view';
import { Button, IconButton } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { Toolbar } from '../../ui/Toolbar';
import { useEditor, type Mode } from './editor-state';
import styles from './EditorPane.module.css';

const MODES: Record<Mode, string> = { file: 'File', sql: 'SQL', compiled: 'Compiled' };

interface EditorToolbarProps {
  path: string;
  /** Absent for a file with no SQL of its own. */
  mode: Mode | undefined;
  isDraft: boolean;
}

async function dryRun(path: string): Promise<void> {
  showTab('preview');
  const report = await runCommand(['dry-run', path]);
  if (!report.errors?.length) toast(`${path} is valid. Nothing was stored.`, { tone: 'success' });
}

export function EditorToolbar({ path, mode, isDraft }: EditorToolbarProps): ReactNode {
  const perform = useEditor((state) => state.perform);
  const isFollower = useProject((state) => state.role === 'follower');
  const title = (
    <span className={styles.name} title={path}>
      {path.slice(path.lastIndexOf('/') + 1)}
    </span>
  );
  return (
    <Toolbar title={title}>
      {isDraft && (
        <>
          <Button size="small" onClick={() => void dryRun(path)}>
            Dry-run
          </Button>
          <Button size="small" variant="primary" disabled={isFollower} onClick={() => void runCommand(['apply', path])}>
            Apply
          </Button>
        </>
      )}
      {mode && (
        <>
          <ToggleGroup.Root
            type="single"
            aria-label="View"
            className={styles.modes}
            value={mode}
            onValueChange={(chosen: Mode | '') => chosen && useEditor.setState({ mode: chosen })}
          >
            {Object.entries(MODES).map(([value, label]) => (
              <ToggleGroup.Item key={value} value={value} className={styles.mode}>
                {label}
              </ToggleGroup.Item>
            ))}
          </ToggleGroup.Root>
          <Menu
            align="end"
            trigger={<IconButton size="small" icon={Ellipsis} label="Editor actions" />}
            items={[
              { label: 'Format SQL', icon: WandSparkles, shortcut: 'Shift+Alt+F', onSelect: () => perform?.('format') },
              {
                label: 'Preview CTE or selection',
                icon: Play,
                shortcut: 'Alt+Enter',
                onSelect: () => perform?.('preview'),
              },
            ]}
          />
        </>
      )}
    </Toolbar>
  );
}
