const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** `339`, `10K`, `1.2M`: for a count in a small space. */
export function compactNumber(n: number): string {
  return compact.format(n);
}
