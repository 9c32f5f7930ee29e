import type { PlainCsv } from './model';

const FLUSH_AT = 2 ** 20;

/** Collects converted rows. An unquoted empty cell is NULL, and the last comma keeps a row of one NULL from being blank. */
export class PlainCsvWriter {
  private readonly parts: Blob[] = [];
  private text = '';
  private lineStart = 0;
  private longest = 0;

  cell(value: string | null): void {
    if (value === null) this.text += ',';
    else this.text += value === '' || /[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}",` : `${value},`;
  }

  endRow(): void {
    this.text += '\n';
    this.longest = Math.max(this.longest, this.text.length - this.lineStart);
    if (this.text.length >= FLUSH_AT) this.flush();
    this.lineStart = this.text.length;
  }

  finish(): PlainCsv {
    this.flush();
    // A character takes up to three bytes for each of its UTF-16 units.
    return { bytes: new Blob(this.parts), longestLine: this.longest * 3 };
  }

  private flush(): void {
    this.parts.push(new Blob([this.text]));
    this.text = '';
  }
}
