// What the end of a run means for its task and its session.
import { setTimeout as sleep } from 'node:timers/promises';
import { StorageFault } from '#host/base/storage/faults.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { isLive, markEnded, type RunRef, runsOf } from '#host/state/board/run-records.ts';
import { giveUpOn } from '#host/state/board/steer.ts';
import { readTask, updateTask } from '#host/state/board/tasks.ts';
import { abandonCalls, interruptCalls } from '#host/state/sessions/calls.ts';
import { hasSession, updateSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { backoffMs } from '#shared/backoff.ts';
import type { RunOutcome } from '#shared/board.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { Phrase } from '#shared/refusal.ts';
import { isTransient } from './dispatch/cooldowns.ts';
import { countFailure } from './dispatch/outages.ts';
import { handOver, successorOf } from './fallback.ts';

const FIRST_RETRY_MS = 1000;
export const LONGEST_RETRY_MS = 10 * 60_000;

/** After these outcomes the session's queued tool calls are dropped. After any other, the next run makes them. */
const CONCLUSIVE = new Set<RunOutcome | null | undefined>([
  'completed',
  'changes_requested',
  'blocked',
  'waiting',
  'stopped',
  'reassigned',
]);

function fail(
  host: WorkContext,
  { task, profile }: RunRef,
  outcome: RunOutcome,
  reason: Phrase,
  hopeless = false,
): void {
  const { board } = host;
  const failures = readTask(board, task).failures + 1;
  const run = { outcome, error: reason };
  if (!hopeless && failures < host.profiles.team().kanban.failure_limit) {
    const retryAt = Date.now() + backoffMs(failures - 1, FIRST_RETRY_MS, LONGEST_RETRY_MS);
    return moveTask(board, task, 'requeue', {
      actor: null,
      detail: reason,
      changes: { failures, retryAt },
      run,
    });
  }
  board.db.transaction(() => {
    giveUpOn(board, { task, profile }, reason, run);
    updateTask(board, task, { failures });
  });
}

/** Gives a run its outcome, unless the agent or the person already has. */
export function settleRun(host: WorkContext, run: RunRef, end: RunEnd): void {
  if (!isLive(host.board, run.id)) return;
  const requeue = (outcome: RunOutcome, error?: Phrase): void =>
    moveTask(host.board, run.task, 'requeue', { actor: null, detail: error, run: { outcome, error } });

  if ('reason' in end) return fail(host, run, end.kind, end.reason);
  if (end.kind !== 'model_failed') return requeue('interrupted');

  const { failure } = end;
  const successor = successorOf(host, run, failure);
  if (successor) return handOver(host, run, successor, failure);
  if (!isTransient(failure)) {
    // Trying again cannot mend a key or a bill.
    return fail(host, run, 'failed', failure.message, failure.kind === 'auth' || failure.kind === 'billing');
  }
  requeue('rate_limited', failure.message);
  countFailure(host, run, failure);
}

/** For a run whose processes are confirmed dead. */
export function endRun(host: WorkContext, run: RunRef): void {
  const record = runsOf(host.board, run.task).find(({ id }) => id === run.id);
  try {
    const history = host.sessions.of(run.profile);
    if (!record || !hasSession(history, record.session)) return;
    const conversation = { ...history, session: record.session };
    history.db.transaction(() => {
      (CONCLUSIVE.has(record.outcome) ? abandonCalls : interruptCalls)(conversation);
      updateSession(conversation, { state: 'idle' });
    });
  } finally {
    markEnded(host.board, run);
  }
}

const RETRY_MS = 2000;

/** Retries a write while the disk is full. At shutdown it gives up, and the next host recovers the run. */
export async function untilStored(host: WorkContext, write: () => void): Promise<void> {
  for (let tries = 0; ; tries += 1) {
    try {
      return write();
    } catch (error) {
      if (!(error instanceof StorageFault) || error.damaged || host.leaving) throw error;
      if (tries === 0) host.fault(error);
    }
    await sleep(RETRY_MS);
  }
}
