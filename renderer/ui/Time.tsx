import { type ReactNode, useEffect, useState } from 'react';
import { formatAgo, formatDuration, formatTime } from './format.ts';

/** The time, renewed at that interval while the component is on screen. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export const NOTABLE_WAIT_MS = 2000;

/** How long something has been going on, once that is worth saying. A screen reader is not told of each second. */
export function Elapsed({ since }: { since: number }): ReactNode {
  const ms = useNow(1000) - since;
  return (
    ms >= NOTABLE_WAIT_MS && (
      <span role="timer" aria-live="off" className="shrink-0 tabular-nums">
        {formatDuration(ms)}
      </span>
    )
  );
}

export function TimeAgo({ time, className }: { time: number; className?: string }): ReactNode {
  const now = useNow(60_000);
  return (
    <time title={formatTime(time)} className={className}>
      {formatAgo(time, now)}
    </time>
  );
}
