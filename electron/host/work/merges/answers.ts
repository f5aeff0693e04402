// What the person's answer to a merge item does.
import { saveMerge } from '#host/state/board/merges.ts';
import { reopenTask } from '#host/state/board/steer.ts';
import type { Board } from '#host/state/databases/board.ts';
import { closeItem, type OpenItem } from '#host/state/inbox/items.ts';
import { PERSON } from '#shared/profile.ts';
import { discardWork, queueByPerson } from './handlers.ts';

export function approveMerge(board: Board, { id, detail }: OpenItem<'merge'>): void {
  queueByPerson(board, detail.tasks);
  closeItem(board, id, 'Merge');
}

export function denyMerge(board: Board, { id, detail }: OpenItem<'merge'>): void {
  for (const task of detail.tasks) discardWork(board, task);
  closeItem(board, id, 'Discard');
}

/** The words go to the agent of the item's task, which for a goal is its lead. Returned work gets its tries anew. */
export function answerMerge(board: Board, { task, detail }: OpenItem<'merge'>, text: string): void {
  if (task === null) return;
  if (detail.step === 'returned') saveMerge(board, task, { returns: 0 });
  reopenTask(board, task, PERSON, text);
}
