const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** `339`, `10K`, `1.2M`: for a count in a small space. */
export function compactNumber(n: number): string {
  return compact.format(n);
}

/** `0.02359…`: cuts a long fraction, and says so, where a rounded number would pass for the value. */
export function cutFraction(text: string): string {
  return text.replace(/(\.0*[1-9]\d{3})\d{2,}$/, '$1…');
}
