// A reviewer's approval, read from a task's history.
import type { Board } from '#host/state/databases/board.ts';
import type { Approval } from '#shared/board.ts';
import { commentsOf, eventsOf, readTask, type TaskRow } from './tasks.ts';
import { watchedBy } from './waits.ts';

/** Nothing unless the task is done, and was under review when it became so. */
export function approvalOf(board: Board, { id, title, completedAt }: TaskRow): Approval | undefined {
  if (completedAt === null) return undefined;
  const events = eventsOf(board, id);
  const at = events.findLastIndex(({ kind }) => kind === 'completed');
  const [previous, end] = [events[at - 1], events[at]];
  const turn = events.findLast(({ kind }) => ['submitted', 'changes_requested', 'reopened'].includes(kind));
  if (!end?.actor || turn?.kind !== 'submitted') return undefined;
  // What a reviewer says in approving is stored as a comment, straight before the move.
  const note =
    previous?.kind === 'commented' && previous.actor === end.actor
      ? commentsOf(board, id).findLast((it) => it.author === end.actor && it.createdAt <= end.createdAt)
      : undefined;
  return { task: id, title, by: end.actor, note: note?.body ?? null };
}

/** A task's own, and those of the tasks that it waited for. */
export const approvalsUnder = (board: Board, id: string): Approval[] =>
  [readTask(board, id), ...watchedBy(board, id)].flatMap((card) => approvalOf(board, card) ?? []);
