import { type ReactNode, useEffect, useState } from 'react';
import { formatAgo, formatTime } from './format.ts';

/** The time, renewed at that interval while the component is on screen. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function TimeAgo({ time, className }: { time: number; className?: string }): ReactNode {
  const now = useNow(60_000);
  return (
    <time title={formatTime(time)} className={className}>
      {formatAgo(time, now)}
    </time>
  );
}
