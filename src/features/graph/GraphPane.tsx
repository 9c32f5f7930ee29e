import type { ReactNode } from 'react';

export function GraphPane(): ReactNode {
  return null;
}
