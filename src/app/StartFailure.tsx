import { CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button';
import { EmptyState } from '../ui/EmptyState';

export function StartFailure({ message }: { message: string }): ReactNode {
  return (
    <EmptyState
      icon={CircleX}
      title="Freshet cannot go on"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      {message}
    </EmptyState>
  );
}
