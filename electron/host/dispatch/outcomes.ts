// What the end of a run means for its card and its session.
import type { RunOutcome } from '#shared/board.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { Phrase } from '#shared/refusal.ts';
import { readCard, updateCard } from '../board/cards.ts';
import { moveCard } from '../board/moves.ts';
import { isLive, markEnded, type RunRef, runsOf } from '../board/run-records.ts';
import { giveUpOn } from '../board/steer.ts';
import type { Host } from '../host.ts';
import { abandonCalls, interruptCalls } from '../sessions/calls.ts';
import { hasSession, updateSession } from '../sessions/sessions.ts';
import { passes } from './cooldowns.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 10 * 60_000;

/** After these the calls still queued belong to a plan that is over; after any other the run goes on with them. */
const CONCLUSIVE = new Set<RunOutcome | null | undefined>([
  'completed',
  'changes_requested',
  'blocked',
  'waiting',
  'stopped',
  'reassigned',
]);

function fail(
  host: Host,
  { task, profile }: RunRef,
  outcome: RunOutcome,
  reason: Phrase,
  hopeless = false,
): void {
  const { board } = host;
  const failures = readCard(board, task).failures + 1;
  const run = { outcome, error: reason };
  if (!hopeless && failures < host.profiles.team().kanban.failure_limit) {
    const retryAt = Date.now() + Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
    return moveCard(board, task, 'requeue', {
      actor: null,
      detail: reason,
      changes: { failures, retryAt },
      run,
    });
  }
  board.db.transaction(() => {
    giveUpOn(board, { task, profile }, reason, run);
    updateCard(board, task, { failures });
  });
}

/** Gives a run its outcome, unless the agent or the person already has. */
export function settleRun(host: Host, run: RunRef, end: RunEnd): void {
  if (!isLive(host.board, run.id)) return;
  const requeue = (outcome: RunOutcome, error?: Phrase): void =>
    moveCard(host.board, run.task, 'requeue', { actor: null, detail: error, run: { outcome, error } });

  if ('reason' in end) return fail(host, run, end.kind, end.reason);
  if (end.kind !== 'model_failed') return requeue('interrupted');

  const { failure } = end;
  if (!passes(failure)) {
    // Trying again cannot mend a key or a bill.
    return fail(host, run, 'failed', failure.message, failure.kind === 'auth' || failure.kind === 'billing');
  }
  requeue('rate_limited', failure.message);
}

/** For a run whose processes are confirmed dead. */
export function endRun(host: Host, run: RunRef): void {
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
