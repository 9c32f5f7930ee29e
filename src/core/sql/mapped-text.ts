/** Text made from other text, which can say where each of its characters came from. */
export interface MappedText {
  text: string;
  /** The offset in the original of the character at `offset`. */
  origin(offset: number): number;
}

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

export function plainText(text: string): MappedText {
  return { text, origin: (offset) => offset };
}

export function sliceText({ text, origin }: MappedText, start: number, end: number): MappedText {
  return { text: text.slice(start, end), origin: (offset) => origin(start + offset) };
}

/** Applies replacements, which are in order and do not overlap. New text leads back to the start of the old. */
export function replaceText(source: MappedText, replacements: readonly Replacement[]): MappedText {
  if (replacements.length === 0) return source;
  let text = '';
  let copied = 0;
  for (const replacement of replacements) {
    text += source.text.slice(copied, replacement.start) + replacement.text;
    copied = replacement.end;
  }
  return {
    text: text + source.text.slice(copied),
    origin(offset) {
      let growth = 0;
      for (const { start, end, text: inserted } of replacements) {
        if (offset < start + growth) break;
        if (offset < start + growth + inserted.length) return source.origin(start);
        growth += inserted.length - (end - start);
      }
      return source.origin(offset - growth);
    },
  };
}

/** The line and column, from 1, of an offset. */
export function positionAt(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', lineStart)) {
    line += 1;
    lineStart = end + 1;
  }
  return { line, column: offset - lineStart + 1 };
}
