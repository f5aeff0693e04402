// A schedule's history.
import type { Board } from '#host/state/databases/board.ts';
import type { Firing, Schedule } from '#shared/api/schedules.ts';
import type { Phrase } from '#shared/refusal.ts';

type Row = Omit<Firing, 'quiet' | 'error'> & { quiet: 0 | 1; error: string | null };

const select = ({ db }: Board, condition: string, schedule: string, limit: number): Firing[] =>
  db
    .all<Row>(
      `SELECT firings.id, due_at AS dueAt, outcome, count, task, status, quiet, summary, error,
         (SELECT total(input_tokens + output_tokens) FROM usage WHERE usage.task = firings.task) AS tokens,
         (SELECT sum(cost) FROM usage WHERE usage.task = firings.task) AS cost
       FROM firings LEFT JOIN tasks ON tasks.id = task
       WHERE schedule = ? AND ${condition} ORDER BY firings.id DESC LIMIT ?`,
      schedule,
      limit,
    )
    .map((row) => ({
      ...row,
      quiet: row.quiet === 1,
      error: JSON.parse(row.error ?? 'null') as Phrase | null,
    }));

/** Newest first, as are the next two. */
export const firingsOf = (board: Board, schedule: string, limit: number): Firing[] =>
  select(board, 'true', schedule, limit);

export const reportsOf = (board: Board, schedule: string, limit: number): Firing[] =>
  select(board, 'completed_at IS NOT NULL AND summary IS NOT NULL AND NOT quiet', schedule, limit);

export const firedOf = (board: Board, schedule: string, limit: number): Firing[] =>
  select(board, 'task IS NOT NULL', schedule, limit);

export const spentBy = ({ db }: Board, schedule: string): Schedule['spent'] =>
  db.get(
    `SELECT total(input_tokens + output_tokens) AS tokens, sum(cost) AS cost
     FROM firings JOIN usage USING (task) WHERE schedule = ?`,
    schedule,
  ) as Schedule['spent'];

/** What came of one of its times. */
export const outcomesAt = ({ db }: Board, schedule: string, time: number): Firing['outcome'][] =>
  db.column('SELECT outcome FROM firings WHERE schedule = ? AND due_at = ?', schedule, time);

type NewFiring = Pick<Firing, 'dueAt' | 'outcome'> &
  Partial<Pick<Firing, 'count' | 'task' | 'error'>> & { cause?: string };

/** Firings that follow each other, and make no task for one reason, share a record. Those that were missed do not. */
export function recordFiring(board: Board, schedule: string, firing: NewFiring): void {
  const { dueAt, outcome, count = 1, task = null, cause = null } = firing;
  const error = firing.error ? JSON.stringify(firing.error) : null;
  const values = { schedule, dueAt, outcome, count, task, cause, error, now: Date.now() };
  const { changes } = board.db.run(
    `UPDATE firings SET count = count + @count, noted_at = @now, error = @error,
       due_at = iif(outcome = 'overlapped', due_at, @dueAt)
     WHERE id = (SELECT max(id) FROM firings WHERE schedule = @schedule)
       AND outcome = @outcome AND outcome NOT IN ('fired', 'missed')`,
    values,
  );
  if (changes === 0) {
    board.db.run(
      `INSERT INTO firings (schedule, due_at, outcome, count, task, cause, error, noted_at)
       VALUES (@schedule, @dueAt, @outcome, @count, @task, @cause, @error, @now)`,
      values,
    );
  }
  board.report({ kind: 'schedules' });
}

/** The task of an earlier firing that is neither done nor archived. */
export const openTaskOf = ({ db }: Board, schedule: string): string | undefined =>
  db.column<string>(
    `SELECT task FROM tasks CROSS JOIN firings ON tasks.id = task
     WHERE status IN ('triage', 'todo', 'ready', 'running', 'blocked', 'review') AND schedule = ? LIMIT 1`,
    schedule,
  )[0];

/** Whether a firing's task is open, or its last run is still being wound up. */
export const isAtWork = (board: Board, schedule: string): boolean =>
  openTaskOf(board, schedule) !== undefined ||
  board.db.get(
    'SELECT 1 FROM runs CROSS JOIN firings USING (task) WHERE ended_at IS NULL AND schedule = ?',
    schedule,
  ) !== undefined;

/** The firing that made a task. `cause` is what its agent is told of what set it off. */
export const firingOf = (
  { db }: Board,
  task: string,
): { schedule: string; cause: string | null; quiet: 0 | 1 } | undefined =>
  db.get('SELECT schedule, cause, quiet FROM firings WHERE task = ?', task);

export const isFiring = (board: Board, task: string): boolean => firingOf(board, task) !== undefined;

export function markQuiet(board: Board, task: string): void {
  board.db.run('UPDATE firings SET quiet = 1 WHERE task = ?', task);
  board.report({ kind: 'schedules' });
}
