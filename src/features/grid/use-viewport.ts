import { useCallback, useEffect, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { ROW_HEIGHT, TALLEST, type Viewport } from './geometry';

export interface Scrolling extends Viewport {
  /** The height to give the rows' container. */
  contentHeight: number;
  /** What to add to a row's true offset to place it in that container. */
  shift: number;
  /** The rows that jumps have flown past. Keyed by its number less this, a row takes over the elements of an old one. */
  jumped: number;
  scrollTo(top: number, left: number): void;
}

interface Position {
  top: number;
  left: number;
  scrollTop: number;
  jumped: number;
}

/** A move this long leaves few of the drawn rows in sight. */
const JUMP_ROWS = 20;

function positionAfter(before: Position, top: number, { scrollTop, scrollLeft }: HTMLElement): Position {
  const rows = Math.floor(top / ROW_HEIGHT) - Math.floor(before.top / ROW_HEIGHT);
  return { top, left: scrollLeft, scrollTop, jumped: before.jumped + (Math.abs(rows) > JUMP_ROWS ? rows : 0) };
}

/**
 * Follows a scrolling element whose rows may be taller in all than a browser allows. The scrollbar then covers them
 * in proportion, while the wheel and the keys still move by true pixels.
 */
export function useViewport(
  ref: RefObject<HTMLElement | null>,
  rows: number,
  inset: { top: number; left: number },
): Scrolling {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [position, setPosition] = useState<Position>({ top: 0, left: 0, scrollTop: 0, jumped: 0 });
  const latest = useRef(position);

  const height = Math.max(0, size.height - inset.top);
  const contentHeight = Math.min(rows * ROW_HEIGHT, TALLEST);
  const furthest = Math.max(0, rows * ROW_HEIGHT - height);
  const scale = rows * ROW_HEIGHT > TALLEST ? furthest / (TALLEST - height) : 1;

  const scrollTo = useCallback(
    (wanted: number, left: number) => {
      const element = ref.current;
      if (!element) return;
      const top = Math.max(0, Math.min(wanted, furthest));
      element.scrollTo(left, top / scale);
      setPosition((latest.current = positionAfter(latest.current, top, element)));
    },
    [ref, furthest, scale],
  );

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, [ref]);

  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const listening = new AbortController();
    const onScroll = (): void => {
      const { scrollTop } = element;
      const movedByUs = scrollTop === latest.current.scrollTop;
      const atEnd = scrollTop + element.clientHeight >= element.scrollHeight - 1;
      const top = movedByUs ? latest.current.top : atEnd && scale > 1 ? furthest : scrollTop * scale;
      setPosition((latest.current = positionAfter(latest.current, top, element)));
    };
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : ROW_HEIGHT;
      scrollTo(latest.current.top + event.deltaY * unit, element.scrollLeft + event.deltaX * unit);
    };
    element.addEventListener('scroll', onScroll, { signal: listening.signal });
    if (scale > 1) element.addEventListener('wheel', onWheel, { signal: listening.signal, passive: false });
    return () => listening.abort();
  }, [ref, furthest, scale, scrollTo]);

  // With another number of rows, the same place on the scrollbar means another row.
  const top = scale > 1 ? Math.min(position.top, furthest) : Math.min(position.scrollTop, furthest);
  const shift = scale > 1 ? position.scrollTop - top : 0;
  return {
    top,
    left: position.left,
    width: Math.max(0, size.width - inset.left),
    height,
    contentHeight,
    shift,
    jumped: position.jumped,
    scrollTo,
  };
}
