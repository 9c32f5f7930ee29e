import type { ReactNode } from 'react';

export function Learn(): ReactNode {
  return null;
}
