/** Reading the editor, and finding places in it. */
import { expect, type Page } from '@playwright/test';

export function editor(page: Page) {
  return page.getByRole('region', { name: 'Editor', exact: true });
}

/** The lines that are in sight. */
export function editorText(page: Page) {
  return editor(page)
    .locator('.view-line')
    .evaluateAll((lines: HTMLElement[]) =>
      lines
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' '))
        .join('\n'),
    );
}

export async function expectEditorText(page: Page, part: string) {
  await expect.poll(() => editorText(page)).toContain(part);
}

/** The middle of the last piece of text in sight that reads so. */
export async function pointAt(page: Page, text: string) {
  await expectEditorText(page, text);
  return editor(page)
    .locator('.view-lines')
    .evaluate((lines, wanted) => {
      const walker = document.createTreeWalker(lines, NodeFilter.SHOW_TEXT);
      const points = [];
      for (let node; (node = walker.nextNode());) {
        const at = node.textContent!.lastIndexOf(wanted);
        if (at < 0) continue;
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + wanted.length);
        const { x, y, width, height } = range.getBoundingClientRect();
        points.push([x + width / 2, y + height / 2] as const);
      }
      return points.sort((a, b) => a[1] - b[1]).at(-1)!;
    }, text);
}

/** For each underlined error, the text of its line. */
export function underlinedLines(page: Page) {
  return editor(page).evaluate((pane) =>
    [...pane.querySelectorAll('.squiggly-error')].map((mark) => {
      const { top } = mark.parentElement!.style;
      const line = [...pane.querySelectorAll<HTMLElement>('.view-line')].find(({ style }) => style.top === top);
      return line?.textContent.replaceAll('\u00a0', ' ').trim();
    }),
  );
}

export function suggestion(page: Page, label: string | RegExp) {
  return page.locator('.suggest-widget.visible .monaco-list-row').filter({ hasText: label }).first();
}
