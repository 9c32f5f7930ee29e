/** What a token such as `--surface` is in the current theme, for drawing that cannot use the page's styles. */
export function tokenValue(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  // Monaco reads only hex of full length, which the build shortens.
  return /^#\w{3,4}$/.test(value) ? value.replace(/\w/g, '$&$&') : value;
}
