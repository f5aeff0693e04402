// The moves that carry more than a status: a reason, a note, a summary.
import type { Board } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import type { ItemDetails } from '#shared/inbox.ts';
import type { Phrase } from '#shared/refusal.ts';
import { addComment } from './edit.ts';
import { moveTask } from './moves.ts';
import type { RunResult } from './run-records.ts';

export function blockTask(
  board: Board,
  id: string,
  actor: string | null,
  reason: Phrase,
  run?: RunResult,
): void {
  moveTask(board, id, 'block', {
    actor,
    detail: reason,
    changes: { blockedReason: JSON.stringify(reason) },
    run,
  });
}

/** Troupe can get no further with a card, and lays it before the person. */
export function giveUpOn(
  board: Board,
  { task, profile }: { task: string; profile: string },
  reason: Phrase,
  run?: RunResult,
  more?: Omit<ItemDetails['failure'], 'phrase'>,
): void {
  board.db.transaction(() => {
    blockTask(board, task, null, reason, run);
    addItem(board, {
      kind: 'failure',
      task,
      profile,
      session: null,
      message: reason.en,
      detail: { phrase: reason, ...more },
    });
  });
}

/** A `note` becomes a comment. An `answer` has reached the agent another way, and is only recorded. */
export function unblockTask(
  board: Board,
  id: string,
  actor: string | null,
  said: { note?: string; answer?: string },
): void {
  board.db.transaction(() => {
    if (said.note && actor) addComment(board, id, actor, said.note);
    moveTask(board, id, 'unblock', { actor, detail: said.answer, changes: { failures: 0 } });
  });
}

export function markDone(
  board: Board,
  id: string,
  actor: string,
  summary: string | null,
  run?: RunResult,
): void {
  moveTask(board, id, 'complete', {
    actor,
    // With no summary, one that was handed in for review stands.
    changes: { summary: summary ?? undefined, stage: 'work', completedAt: Date.now(), failures: 0 },
    run,
  });
}

export function reopenTask(board: Board, id: string, actor: string | null, note?: string): void {
  board.db.transaction(() => {
    if (note && actor) addComment(board, id, actor, note);
    moveTask(board, id, 'reopen', {
      actor,
      changes: { summary: null, stage: 'work', reviewRounds: 0, completedAt: null, failures: 0 },
    });
  });
}
