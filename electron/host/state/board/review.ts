// Work that is handed in goes to its reviewer, an agent or the person, who approves it or sends it back.
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { canMove } from '#shared/transitions.ts';
import { addComment } from './edit.ts';
import { moveTask } from './moves.ts';
import type { RunResult } from './run-records.ts';
import { blockTask, markDone } from './steer.ts';
import { readTask, type TaskRow, updateTask } from './tasks.ts';

const awaitsVerdict = ({ stage, status }: TaskRow): boolean => stage === 'review' && status !== 'archived';

function requireHandedIn(board: Board, id: string): TaskRow {
  const card = readTask(board, id);
  if (awaitsVerdict(card)) return card;
  throw new Refusal(
    `Task ${id} is ${card.status} and awaits no review. Complete or reopen it instead.`,
    `任务 ${id} 没有等待审核。请改用“完成”或“重新打开”。`,
  );
}

/** An agent has finished. Returns the reviewer that the work goes to; with none, the task is done. */
export function handIn(
  board: Board,
  id: string,
  actor: string,
  summary: string,
  run: RunResult,
): string | null {
  const { reviewer } = readTask(board, id);
  if (reviewer === null) markDone(board, id, actor, summary, run);
  else {
    const changes = { summary, stage: 'review', failures: 0 } as const;
    moveTask(board, id, 'submit', { actor, detail: reviewer, changes, run });
  }
  return reviewer;
}

/** The handoff stays the one that the working agent wrote; the reviewer's words become a comment. */
export function approveTask(board: Board, id: string, actor: string, note?: string, run?: RunResult): void {
  requireHandedIn(board, id);
  board.db.transaction(() => {
    if (note) addComment(board, id, actor, note);
    markDone(board, id, actor, null, run);
  });
}

export function requestChanges(
  board: Board,
  id: string,
  actor: string,
  reason: string,
  run?: RunResult,
): void {
  const reviewRounds = actor === PERSON ? 0 : readTask(board, id).reviewRounds + 1;
  requireHandedIn(board, id);
  board.db.transaction(() => {
    addComment(board, id, actor, reason);
    moveTask(board, id, 'requestChanges', {
      actor,
      changes: { stage: 'work', summary: null, reviewRounds, failures: 0 },
      run,
    });
  });
}

/** An agent's request for changes. After `limit` of them the person decides, so that two agents cannot argue for ever. */
export function sendBack(board: Board, id: string, actor: string, reason: string, limit: number): void {
  const run = { outcome: 'changes_requested', summary: reason } as const;
  if (requireHandedIn(board, id).reviewRounds < limit) return requestChanges(board, id, actor, reason, run);
  const impasse = {
    en: `${actor} has used up its rounds of review (${limit}) and still wants changes. Approve the work, or request changes yourself. It asks: ${reason}`,
    zh: `${actor} 的审核轮次（${limit}）已用完，仍要求修改。请批准，或由你要求修改。它的意见：${reason}`,
  };
  board.db.transaction(() => {
    addComment(board, id, actor, reason);
    blockTask(board, id, null, impasse, run);
    addItem(board, {
      kind: 'review',
      task: id,
      profile: actor,
      session: null,
      message: impasse.en,
      detail: { phrase: impasse },
    });
  });
}

export function setReviewer(board: Board, id: string, reviewer: string | null, actor: string): void {
  const card = readTask(board, id);
  if (card.reviewer === reviewer) return;
  if (awaitsVerdict(card) && reviewer === null) {
    throw new Refusal(
      `Task ${id} awaits its review. Approve it, or name another reviewer.`,
      `任务 ${id} 正在等待审核。请批准它，或指定另一位审核人。`,
    );
  }
  board.db.transaction(() => {
    updateTask(board, id, { reviewer, reviewRounds: 0 });
    recordEvent(board, id, 'edited', actor, 'reviewer');
    if (!awaitsVerdict(card)) return;
    const move = (['requeue', 'unblock'] as const).find((it) => canMove(card.status, it));
    if (move) moveTask(board, id, move, { actor, changes: { failures: 0 }, run: { outcome: 'reassigned' } });
  });
}
