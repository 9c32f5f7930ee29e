/**
 * A page that is left drops its unfinished transactions, and with them the last keystrokes. It leaves that text in
 * localStorage, which is written at once, for the project's next writer to save.
 */
export interface LastTyped {
  /** The text stands only while this is the stored token. Any later writer may have changed the files. */
  token: string;
  texts: Record<string, string>;
}

/** The version is in the key, so text that a newer Freshet left is never taken. */
const keyOf = (project: string): string => `freshet/${project}/last-typed-1`;

export function leaveLastTyped(project: string, typed: LastTyped): void {
  if (Object.keys(typed.texts).length > 0) localStorage.setItem(keyOf(project), JSON.stringify(typed));
  else takeLastTyped(project);
}

export function takeLastTyped(project: string): LastTyped | undefined {
  try {
    const left = localStorage.getItem(keyOf(project));
    localStorage.removeItem(keyOf(project));
    return left ? (JSON.parse(left) as LastTyped) : undefined;
  } catch {
    // A browser may forbid localStorage, and the project must still open.
    return undefined;
  }
}
