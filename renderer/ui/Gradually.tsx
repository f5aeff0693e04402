// Drawing much in one go would stall the window, so more is drawn with each frame.
import { type ReactNode, useEffect, useMemo, useState } from 'react';

/** The first of `all`. `step` says how many more follow those that are shown. It stands still until it `isReady`. */
export function useGradually<T>(all: T[], step: (shown: number) => number, isReady = true): T[] {
  const [shown, setShown] = useState(0);
  const count = Math.min(all.length, shown + step(shown));
  useEffect(() => {
    if (!isReady) return undefined;
    const frame = requestAnimationFrame(() => setShown(count));
    return () => cancelAnimationFrame(frame);
  }, [count, isReady]);
  return useMemo(() => all.slice(0, count), [all, count]);
}

export const Gradually = ({ step, children }: { step: number; children: ReactNode[] }): ReactNode =>
  useGradually(children, () => step);
