import type { ReactNode } from 'react';
import { useDiagnostics } from '../../state/diagnostics';
import { Badge } from '../../ui/Badge';

export function ProblemCount(): ReactNode {
  const diagnostics = useDiagnostics();
  const tone = diagnostics.some(({ severity }) => severity === 'error') ? 'error' : 'warning';
  return diagnostics.length > 0 && <Badge tone={tone}>{diagnostics.length}</Badge>;
}
