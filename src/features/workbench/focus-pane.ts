/** What a pane is for, and failing that its first stop for the Tab key. */
const TARGETS = [
  '[role=tree], [data-node][tabindex="0"], textarea[aria-label], [role=grid], [role=listbox]',
  '[tabindex="0"]',
  'button:enabled',
];

function targetIn(pane: Element): HTMLElement | undefined {
  return TARGETS.map((selector) => pane.querySelector<HTMLElement>(selector)).find((found) => found !== null);
}

/** Moves the focus to the next part of the page that is marked `data-pane` and has something to focus. */
export function focusPane(step: 1 | -1): void {
  const panes = [...document.querySelectorAll('[data-pane]')];
  if (step < 0) panes.reverse();
  const next = panes.findIndex((pane) => pane.contains(document.activeElement)) + 1;
  [...panes.slice(next), ...panes.slice(0, next)].map(targetIn).find(Boolean)?.focus();
}
