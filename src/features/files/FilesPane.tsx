import type { ReactNode } from 'react';

export function FilesPane(): ReactNode {
  return null;
}
