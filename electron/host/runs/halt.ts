import { interruptCalls } from '#host/state/sessions/calls.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { Run } from './run.ts';

/** How long a worker has to obey `stop` before its whole process is ended. */
const STOP_GRACE_MS = 5000;

async function unlessEnded(run: Run, ms: number, escalate: () => unknown): Promise<void> {
  const overdue = setTimeout(escalate, ms);
  await run.ended;
  clearTimeout(overdue);
}

/** Ends a run now, with the command that it is running. */
export function stopRun(run: Run, end: RunEnd = { kind: 'halted' }): Promise<void> {
  run.close(end);
  run.runtime.stop();
  return unlessEnded(run, STOP_GRACE_MS, () => run.worker.end());
}

/** Ends a run so that it can go on later with nothing lost: a started tool has `graceMs` to finish. */
export function suspendRun(run: Run, graceMs: number, end: RunEnd = { kind: 'halted' }): Promise<void> {
  run.close(end);
  run.runtime.suspend();
  return unlessEnded(run, graceMs, () => {
    void stopRun(run);
    // Nobody chose to stop this call, so it must not read as if somebody had.
    interruptCalls(run.conversation);
  });
}
