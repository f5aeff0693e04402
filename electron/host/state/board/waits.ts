// A card that has called kanban_wait is held like one with unfinished parents, but is also freed when one is stuck.
import type { Board } from '#host/state/databases/board.ts';
import { isFinished } from '#shared/board.ts';
import { type TaskRow, SELECT_TASKS } from './tasks.ts';

/** Every card that it has ever waited for, and so should hear of. */
export const watchedBy = ({ db }: Board, waiter: string): TaskRow[] =>
  db.all(`${SELECT_TASKS} WHERE id IN (SELECT task FROM waits WHERE waiter = ?) ORDER BY rowid`, waiter);

export const awaitedBy = ({ db }: Board, waiter: string): TaskRow[] =>
  db.all(
    `${SELECT_TASKS} WHERE completed_at IS NULL AND id IN (SELECT task FROM waits WHERE waiter = ? AND active)`,
    waiter,
  );

/** A run that is parked on the person goes on by itself once answered, and no other agent can answer for them. */
export const awaitsAnswer = ({ db }: Board, id: string): boolean =>
  db.get(
    "SELECT 1 FROM inbox WHERE task = ? AND closed_at IS NULL AND (call IS NOT NULL OR kind = 'budget')",
    id,
  ) !== undefined;

export const isStuck = (board: Board, card: TaskRow): boolean =>
  card.status === 'blocked' ? !awaitsAnswer(board, card.id) : isFinished(card) && card.completedAt === null;

export function watch({ db }: Board, waiter: string, cards: TaskRow[], active: boolean): void {
  for (const card of cards)
    db.run('REPLACE INTO waits VALUES (?, ?, ?)', waiter, card.id, Number(active && !isFinished(card)));
}

export function stopWaiting({ db }: Board, waiter: string): void {
  db.run('UPDATE waits SET active = 0 WHERE waiter = ?', waiter);
}

/** After a card has moved: ends the waits that this ends, and returns the cards that were waiting for it. */
export function followWaits(board: Board, card: TaskRow): string[] {
  const stuck = isStuck(board, card);
  if (!stuck && !isFinished(card)) return [];
  if (isFinished(card)) stopWaiting(board, card.id);
  board.db.run('UPDATE lineage SET unreported = 1 WHERE task = ? AND chat IS NOT NULL', card.id);
  const waiters = board.db.column<string>('SELECT waiter FROM waits WHERE task = ? AND active', card.id);
  for (const waiter of waiters)
    if (stuck || awaitedBy(board, waiter).length === 0) stopWaiting(board, waiter);
  return waiters;
}
