import { ChevronDown, ChevronRight, FileCode, FileText, Sheet, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNodeState } from '../../state/node-state';
import { useView } from '../../state/view';
import { StatusIcon } from '../../ui/StatusIcon';
import styles from './FilesPane.module.css';
import { folderFor } from './menus';
import type { TreeRow } from './tree';
import type { Tree } from './use-tree';

const INDENT = 12;

export function rowId({ path }: TreeRow): string {
  return `file-${encodeURIComponent(path)}`;
}

function iconOf({ name, isFolder, isOpen }: TreeRow): LucideIcon {
  if (isFolder) return isOpen ? ChevronDown : ChevronRight;
  if (/\.(ya?ml|py|sql)$/i.test(name)) return FileCode;
  return /\.([ct]sv|jsonl?|ndjson|parquet|xlsx|gz)$/i.test(name) ? Sheet : FileText;
}

function NodeStatus({ id }: { id: string }): ReactNode {
  const { status, reason } = useNodeState(id);
  return <StatusIcon status={status} reason={reason} />;
}

interface FileRowProps {
  row: TreeRow;
  tree: Tree;
  top: number;
  /** The node that the file defines. */
  nodeId: string | undefined;
  /** The file's first error. */
  error: string | undefined;
}

export function FileRow({ row, tree, top, nodeId, error }: FileRowProps): ReactNode {
  const isShown = useView((view) => view.openFile === row.path);
  const Icon = iconOf(row);
  return (
    <div
      id={rowId(row)}
      className={styles.row}
      style={{ top, paddingLeft: 6 + row.depth * INDENT }}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-selected={isShown}
      aria-expanded={row.isFolder ? row.isOpen : undefined}
      data-path={row.path}
      data-folder={folderFor(row)}
      data-active={row === tree.active || undefined}
      onClick={() => tree.choose(row)}
      onContextMenu={() => tree.point(row)}
    >
      <Icon aria-hidden />
      <span className={styles.name} title={row.path}>
        {row.name}
      </span>
      {error ? <StatusIcon status="failed" word="Error" reason={error} /> : nodeId && <NodeStatus id={nodeId} />}
    </div>
  );
}
