import { lazy, type ComponentType } from 'react';
import type { Node } from '../../core/project/model';
import { hasRows } from '../../state/live-preview';
import { RowsView } from './RowsView';

export interface ViewProps {
  node: Node;
}

export interface PreviewView {
  id: string;
  label: string;
  appliesTo(node: Node): boolean;
  /** It may put a title and tools in the pane's bar with `PaneTools`. */
  Component: ComponentType<ViewProps>;
}

const ChartView = lazy(async () => ({ default: (await import('../chart/ChartView')).ChartView }));

/** The tabs of the preview pane. The first that applies is a node's default. */
export const VIEWS: readonly PreviewView[] = [
  { id: 'rows', label: 'Rows', appliesTo: hasRows, Component: RowsView },
  { id: 'chart', label: 'Chart', appliesTo: hasRows, Component: ChartView },
];
