import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './floating.module.css';
import { Shortcut } from './Shortcut';

export const TooltipProvider = Radix.Provider;

interface TooltipProps {
  content: ReactNode;
  shortcut?: string;
  side?: 'top' | 'right' | 'bottom' | 'left';
  children: ReactElement;
}

export function Tooltip({ content, shortcut, side = 'bottom', children }: TooltipProps): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      {/* Only keyboard focus opens it, so it does not pop up when a closing menu hands focus back. */}
      <Radix.Trigger asChild onFocus={(event) => event.target.matches(':focus-visible') || event.preventDefault()}>
        {children}
      </Radix.Trigger>
      {content && (
        <Radix.Portal>
          <Radix.Content className={styles.tooltip} side={side} sideOffset={6} collisionPadding={8}>
            {content}
            {shortcut && <Shortcut keys={shortcut} />}
          </Radix.Content>
        </Radix.Portal>
      )}
    </Radix.Root>
  );
}
