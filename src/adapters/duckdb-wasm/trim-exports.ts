/**
 * DuckDB-WASM exports some 70,000 C++ symbols for extensions to link against, and most of its start-up goes on
 * wrapping them. Freshet loads no extension, so it takes them out of the list. No code changes.
 */

const CPP_PREFIXES = ['_Z', 'orig$_Z'];
const EXPORT_SECTION = 7;
const HEADER_LENGTH = 8;

/** Reads WebAssembly's variable-length integers. */
class Cursor {
  at: number;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array, at: number) {
    this.bytes = bytes;
    this.at = at;
  }

  integer(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** A length, and that many bytes. */
  block(): Uint8Array {
    const length = this.integer();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

/** Five bytes hold any length, and the format allows the padding. */
function encodeInteger(value: number): number[] {
  return [0, 1, 2, 3, 4].map((place) => ((value >>> (7 * place)) & 127) | (place < 4 ? 128 : 0));
}

function startsWith(name: Uint8Array, prefix: string): boolean {
  for (let at = 0; at < prefix.length; at += 1) if (name[at] !== prefix.charCodeAt(at)) return false;
  return true;
}

function neededExports(section: Uint8Array): Uint8Array[] {
  const cursor = new Cursor(section, 0);
  const kept: Uint8Array[] = [];
  for (let left = cursor.integer(); left > 0; left -= 1) {
    const start = cursor.at;
    const name = cursor.block();
    // The export's kind and index.
    cursor.integer();
    cursor.integer();
    if (!CPP_PREFIXES.some((prefix) => startsWith(name, prefix))) kept.push(section.subarray(start, cursor.at));
  }
  return kept;
}

export function trimExports(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  for (const cursor = new Cursor(wasm, HEADER_LENGTH); cursor.at < wasm.length;) {
    const start = cursor.at;
    const [id, section] = [cursor.integer(), cursor.block()];
    if (id !== EXPORT_SECTION) continue;

    const kept = neededExports(section);
    const length = kept.reduce((sum, entry) => sum + entry.length, 5);
    const header = Uint8Array.of(id, ...encodeInteger(length), ...encodeInteger(kept.length));
    const parts = [wasm.subarray(0, start), header, ...kept, wasm.subarray(cursor.at)];
    const trimmed = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
    let at = 0;
    for (const part of parts) {
      trimmed.set(part, at);
      at += part.length;
    }
    return trimmed;
  }
  throw new Error('The DuckDB module has no export section.');
}
