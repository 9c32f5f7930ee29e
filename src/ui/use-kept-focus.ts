import { useLayoutEffect, useRef, type FocusEventHandler } from 'react';

/**
 * A button that disables itself while its work is under way loses the focus. Given the handler that this returns, it
 * takes the focus back afterwards, unless the user has put it somewhere else.
 */
export function useKeptFocus(disabled: boolean | undefined): FocusEventHandler<HTMLElement> {
  const focused = useRef<HTMLElement>(undefined);
  useLayoutEffect(() => {
    if (disabled && focused.current !== document.activeElement) focused.current = undefined;
    if (!disabled && document.activeElement === document.body) focused.current?.focus({ preventScroll: true });
  }, [disabled]);
  return ({ currentTarget }) => (focused.current = currentTarget);
}
