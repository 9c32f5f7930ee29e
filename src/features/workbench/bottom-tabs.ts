import type { ComponentType } from 'react';
import { lazyExport } from '../../ui/Slot';
import { ProblemCount } from '../problems/ProblemCount';

export interface BottomTab {
  id: string;
  label: string;
  Pane: ComponentType;
  Badge?: ComponentType;
}

/** The tabs under the graph and the editor. `showTab(id)` brings one to the front, and so does Alt with its number. */
export const BOTTOM_TABS: readonly BottomTab[] = [
  { id: 'preview', label: 'Preview', Pane: lazyExport(() => import('../preview/PreviewPane'), 'PreviewPane') },
  {
    id: 'problems',
    label: 'Problems',
    Pane: lazyExport(() => import('../problems/ProblemsPane'), 'ProblemsPane'),
    Badge: ProblemCount,
  },
  { id: 'log', label: 'Run log', Pane: lazyExport(() => import('../log/LogPane'), 'LogPane') },
  { id: 'console', label: 'Console', Pane: lazyExport(() => import('../console/ConsolePane'), 'ConsolePane') },
  { id: 'history', label: 'History', Pane: lazyExport(() => import('../history/HistoryPane'), 'HistoryPane') },
];
