import type { Board } from '#host/state/databases/board.ts';
import { addItem, type ItemContent, itemOfCall, type OpenItem, openItemIn } from '#host/state/inbox/items.ts';
import { markCall, readCall } from '#host/state/sessions/calls.ts';
import type { CallRef, RunEnd } from '#shared/channel.ts';
import type { ToolCall } from '#shared/session.ts';
import { rootOf, type Run } from './run.ts';
import type { CallContext } from './tool.ts';

/** Has a run wait for an item of its root. A subagent waits alone, and its root only once nothing else can move. */
export function parkRun(run: Run, item: OpenItem): void {
  if (run.closing) return;
  run.close({ kind: 'parked' });
  run.owner.park?.(item);
}

/** Stores an item for the run's root, and parks the run on it; or on the one that is already open. */
export function parkOn(board: Board, run: Run, item: ItemContent & { call?: string }): RunEnd {
  const { conversation, owner } = rootOf(run);
  const { profile, session } = conversation;
  board.db.transaction(() => {
    const stored =
      openItemIn(board, conversation) ??
      addItem(board, { ...item, profile, session, task: owner.claim?.task ?? null });
    parkRun(run, stored);
  });
  return { kind: 'parked' };
}

/** For a call that a worker has given up for want of an answer. Nothing when that has come meanwhile. */
export function parkStartedCall(board: Board, run: Run, ref: CallRef): ToolCall | undefined {
  const item = openItemIn(board, rootOf(run).conversation);
  if (!item) return undefined;
  markCall(run.conversation, ref, 'awaiting');
  board.db.transaction(() => parkRun(run, item));
  return readCall(run.conversation, ref);
}

/**
 * Puts something to the person on behalf of a tool call. The first time, it stores the item and parks the run;
 * when the call is made again, it gives the answer, which is null if the person went on without giving one.
 * A chat or task has one open item at a time, with its subagents: a second call asks once the first is answered.
 */
export function ask(
  { host: { board }, run, key }: CallContext,
  item: ItemContent,
): { answer: string | null } | 'awaiting' {
  if (run.owner.readOnly) return { answer: null };
  const asked = itemOfCall(board, key);
  if (asked && !asked.open) return { answer: asked.answer };
  if (!run.closing) parkOn(board, run, { ...item, call: key });
  return 'awaiting';
}
