/** What one node has to do with the traced column. */
export interface Step {
  node: string;
  /** Upstream, the columns that it is computed from. Downstream, the columns that are computed from it. */
  columns: string[];
  /** Upstream: other columns, which filter, join, group or order the rows on the way. */
  steering: string[];
  /** Downstream: it filters, joins, groups or orders this node's rows, and so can move any column. */
  steered: boolean;
  /** Why more of this node may be involved than is listed. */
  unknown?: string;
}

export function stepAt(node: string, columns: string[] = []): Step {
  return { node, columns, steering: [], steered: false };
}

/** A step in a few words: `price, quantity; rows by status`. */
export function describeStep({ columns, steering, steered, unknown }: Step): string {
  const parts = [
    columns.join(', '),
    steering.length > 0 && `rows by ${steering.join(', ')}`,
    steered && 'decides its rows',
    unknown && 'unknown',
  ];
  return parts.filter(Boolean).join('; ') || 'only its rows';
}
