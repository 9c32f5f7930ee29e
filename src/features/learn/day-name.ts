const FORMAT = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** `2026-10-12` gives `12 Oct`. */
export function dayName(day: string): string {
  return Number.isNaN(Date.parse(day)) ? day : FORMAT.format(new Date(day));
}
