import type { Board } from '#host/state/databases/board.ts';
import { openItemOn } from '#host/state/inbox/items.ts';
import { spendingOn } from '#host/state/usage/ledger.ts';
import type { Spending } from '#shared/api/usage.ts';
import { Refusal } from '#shared/refusal.ts';
import { SELECT_TASKS, type TaskRow } from './tasks.ts';

export interface GoalRecord {
  id: string;
  folder: string | null;
  /** Until then the lead's tasks are drafts, which wait in triage. */
  started: boolean;
}

export function insertGoal({ db }: Board, { id, folder, started }: GoalRecord): void {
  db.run('INSERT INTO goals VALUES (?, ?, ?)', id, folder, Number(started));
}

export const markStarted = ({ db }: Board, id: string): void =>
  void db.run('UPDATE goals SET started = 1 WHERE task = ?', id);

/** Their ids, newest first. */
export const listGoals = ({ db }: Board): string[] => db.column('SELECT task FROM goals ORDER BY rowid DESC');

export function findGoal({ db }: Board, id: string): GoalRecord | undefined {
  const row = db.get<{ folder: string | null; started: 0 | 1 }>(
    'SELECT folder, started FROM goals WHERE task = ?',
    id,
  );
  return row && { id, folder: row.folder, started: row.started === 1 };
}

export function readGoal(board: Board, id: string): GoalRecord {
  const goal = findGoal(board, id);
  if (goal) return goal;
  throw new Refusal(
    `There is no goal "${id}". Look under Goals, or run: troupe goals list`,
    `没有目标“${id}”。`,
  );
}

const isKept = ({ status, completedAt }: TaskRow): boolean => status !== 'archived' || completedAt !== null;

/** The tasks that a goal's lead, or the person, has put in its plan and not dropped. */
export const planOf = ({ db }: Board, id: string): TaskRow[] =>
  db.all<TaskRow>(`${SELECT_TASKS} WHERE creator = ? ORDER BY rowid`, id).filter(isKept);

/** Every task that a task created, and every one that those created. */
export const madeUnder = ({ db }: Board, id: string): TaskRow[] =>
  db.all(
    `${SELECT_TASKS} WHERE creator IN (
       WITH RECURSIVE makers (id) AS (SELECT ? UNION SELECT tasks.id FROM tasks JOIN makers ON creator = makers.id)
       SELECT id FROM makers
     ) ORDER BY rowid`,
    id,
  );

export const keptUnder = (board: Board, id: string): TaskRow[] => madeUnder(board, id).filter(isKept);

/** What a task has cost, with its retries, reviews and subagents. A goal's covers every task made under it. */
export const costOfTask = (board: Board, id: string): Spending =>
  spendingOn(board.db, [id, ...(findGoal(board, id) ? madeUnder(board, id).map((card) => card.id) : [])]);

/** Whether a task is a goal whose plan waits for the person's word. */
export const isDrafted = (board: Board, id: string): boolean => openItemOn(board, id)?.kind === 'plan';
