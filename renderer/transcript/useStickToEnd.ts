import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const END_SLACK = 2;
/** For this long after its rows are measured, the list may still move the scroller itself. */
const SETTLING_MS = 500;

type Measures = Record<'top' | 'height' | 'room', number>;

interface Sticking {
  /** Whether new content is being followed. */
  stuck: boolean;
  stick(this: void): void;
  release(this: void): void;
}

/** Keeps a scroller at its end while its one child grows, until the person scrolls up or opens something. */
export function useStickToEnd(scroller: RefObject<HTMLElement | null>, atFirst: boolean): Sticking {
  const [stuck, setStuck] = useState(atFirst);
  // The listeners cannot wait for a render: a delta may arrive in the same frame as the wheel.
  const isStuck = useRef(atFirst);
  const set = useCallback((value: boolean) => setStuck((isStuck.current = value)), []);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view?.firstElementChild) return undefined;
    const isAtEnd = (): boolean => view.scrollHeight - view.scrollTop - view.clientHeight <= END_SLACK;
    const measure = (): Measures => ({
      top: view.scrollTop,
      height: view.scrollHeight,
      room: view.clientHeight,
    });
    let last: Measures = { top: 0, height: 0, room: 0 };
    let resizedAt = -Infinity;
    let isByHand = false;

    const follow = (): void => {
      if (isStuck.current) {
        view.scrollTop = view.scrollHeight;
        last = measure();
      } else if (isAtEnd()) set(true);
    };
    const sizes = new ResizeObserver(() => {
      resizedAt = performance.now();
      follow();
    });
    sizes.observe(view);
    sizes.observe(view.firstElementChild);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    const onScroll = (): void => {
      const now = measure();
      const wentUp = !isAtEnd() && now.top < last.top && now.top - last.top < now.height - last.height;
      const isSettling =
        now.height !== last.height || now.room !== last.room || performance.now() - resizedAt < SETTLING_MS;
      if (wentUp && isStuck.current && !isByHand && isSettling) return follow();
      if (wentUp) set(false);
      else if (isAtEnd() && now.top >= last.top) set(true);
      last = now;
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && view.scrollTop > 0) set(false);
    };
    const onClick = ({ target }: MouseEvent): void => {
      if ((target as Element).closest('[data-fold][aria-expanded=false]')) set(false);
    };
    view.addEventListener('scroll', onScroll, options);
    view.addEventListener('wheel', onWheel, options);
    view.addEventListener('click', onClick, options);
    for (const type of ['pointerdown', 'keydown'])
      view.addEventListener(type, () => (isByHand = true), options);
    // A field whose text is replaced shrinks for an instant, which scrolls this up and which no observer sees.
    document.addEventListener('input', follow, options);
    return () => {
      sizes.disconnect();
      listening.abort();
    };
  }, [scroller, set]);

  const stick = useCallback(() => {
    set(true);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [scroller, set]);
  const release = useCallback(() => set(false), [set]);
  return { stuck, stick, release };
}
