import { CircleX } from 'lucide-react';
import { Component, lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import { messageOf } from '../core/diagnostic';
import { Button } from './Button';
import { EmptyState } from './EmptyState';
import { ProgressBar } from './ProgressBar';

/** React's `lazy`, for a named export. */
export function lazyExport<Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name): Module[Name] {
  return lazy(async () => ({ default: (await load())[name] as ComponentType })) as Module[Name];
}

interface SlotProps {
  /** What it holds, as the subject of a sentence: `The graph`. */
  name: string;
  /** Shows nothing while it loads. */
  quiet?: boolean;
  children: ReactNode;
}

/** Holds a part that loads later, and keeps a fault in that part from taking down the page. */
export class Slot extends Component<SlotProps, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { name, quiet, children } = this.props;
    if (this.state.failure === undefined) {
      return <Suspense fallback={!quiet && <ProgressBar label={`${name} is loading`} />}>{children}</Suspense>;
    }
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <EmptyState icon={CircleX} title={`${name} could not be shown`} action={reload}>
        {this.state.failure}
      </EmptyState>
    );
  }
}
