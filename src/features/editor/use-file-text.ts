import { useEffect, useState } from 'react';
import type { FileContent } from '../../core/library';
import type { Bytes } from '../../core/ports';
import { useProject } from '../../state/project';

const MAX_EDITED_BYTES = 1024 * 1024;
const NOT_TEXT = { refusal: 'The editor opens only UTF-8 text.' };

export type FileText = { text: string } | { refusal: string };

async function decode(bytes: Bytes): Promise<FileText> {
  if (bytes.size > MAX_EDITED_BYTES) return { refusal: 'The editor opens files of up to 1 MB.' };
  const buffer = await bytes.arrayBuffer();
  try {
    // Saving text that was decoded loosely would change bytes that the user never touched.
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(buffer);
    return text.includes('\0') ? NOT_TEXT : { text };
  } catch {
    return NOT_TEXT;
  }
}

/** A file's text, or why it cannot be edited. Undefined while it is being read. */
export function useFileText(path: string): FileText | undefined {
  const content = useProject((state) => state.files.get(path));
  const [read, setRead] = useState<{ content: FileContent; outcome: FileText }>();
  useEffect(() => {
    if (typeof content !== 'object') return undefined;
    let wanted = true;
    void decode(content)
      .catch(() => ({ refusal: 'The file could not be read.' }))
      .then((outcome) => wanted && setRead({ content, outcome }));
    return () => void (wanted = false);
  }, [content]);
  if (typeof content === 'string') return { text: content };
  return read && read.content === content ? read.outcome : undefined;
}
