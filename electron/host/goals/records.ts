import { Refusal } from '#shared/refusal.ts';
import type { Board } from '../board/board.ts';
import { type Card, SELECT_CARDS } from '../board/cards.ts';

export interface GoalRecord {
  id: string;
  folder: string | null;
  /** Until then the lead's tasks are drafts, which wait in triage. */
  started: boolean;
}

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

const isKept = ({ status, completedAt }: Card): boolean => status !== 'archived' || completedAt !== null;

/** The tasks that a goal's lead, or the person, has put in its plan and not dropped. */
export const planOf = ({ db }: Board, id: string): Card[] =>
  db.all<Card>(`${SELECT_CARDS} WHERE creator = ? ORDER BY rowid`, id).filter(isKept);

/** Every task that a task created, and every one that those created. */
export const madeUnder = ({ db }: Board, id: string): Card[] =>
  db.all(
    `${SELECT_CARDS} WHERE creator IN (
       WITH RECURSIVE makers (id) AS (SELECT ? UNION SELECT tasks.id FROM tasks JOIN makers ON creator = makers.id)
       SELECT id FROM makers
     ) ORDER BY rowid`,
    id,
  );

export const keptUnder = (board: Board, id: string): Card[] => madeUnder(board, id).filter(isKept);

/** Whether a task is a goal whose plan waits for the person's word. */
export const isDrafted = ({ db }: Board, id: string): boolean =>
  db.get(
    `SELECT 1 FROM goals JOIN inbox USING (task)
     WHERE task = ? AND NOT started AND kind = 'review' AND closed_at IS NULL`,
    id,
  ) !== undefined;
