import type { Job, JobEnd } from '#backends/backend.ts';

/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

/** Calls `action` when the time is up or the run is stopped, unless `work` has settled first. */
export async function withDeadline<T>(
  work: Promise<T>,
  seconds: number,
  signal: AbortSignal,
  action: () => void,
): Promise<T> {
  const timer = setTimeout(action, Math.min(seconds * 1000, LONGEST_MS));
  signal.addEventListener('abort', action);
  if (signal.aborted) action();
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', action);
  }
}

export const finishJob = (job: Job, seconds: number, signal: AbortSignal): Promise<JobEnd> =>
  withDeadline(job.ended, seconds, signal, () => job.stop());
