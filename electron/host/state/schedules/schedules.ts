// Schedules live in the board's database, so that a firing and its task commit together.
import type { Board } from '#host/state/databases/board.ts';
import type { Firing, Schedule } from '#shared/api/schedules.ts';
import { Refusal } from '#shared/refusal.ts';

const FIRINGS_SHOWN = 10;

export type StoredSchedule = Omit<Schedule, 'firings' | 'creator' | 'project'> &
  Partial<Pick<Schedule, 'creator' | 'project'>>;
type Row = Omit<Schedule, 'firings' | 'paused'> & { paused: 0 | 1 };

const SELECT = `SELECT id, profile, name, schedule, timezone, prompt, if_missed AS ifMissed, session, creator, project, paused,
  next_at AS nextAt, created_at AS createdAt FROM schedules`;

const firingsOf = ({ db }: Board, schedule: string): Firing[] =>
  db.all(
    `SELECT firings.id, due_at AS dueAt, outcome, count, task, status FROM firings LEFT JOIN tasks ON tasks.id = task
     WHERE schedule = ? ORDER BY firings.id DESC LIMIT ${FIRINGS_SHOWN}`,
    schedule,
  );

const select = (board: Board, condition: string, value: unknown): Schedule[] =>
  board.db
    .all<Row>(`${SELECT} WHERE ${condition} ORDER BY created_at, id`, value)
    .map((row) => ({ ...row, paused: row.paused === 1, firings: firingsOf(board, row.id) }));

export const listSchedules = (board: Board, profile?: string): Schedule[] =>
  select(board, 'profile = coalesce(?, profile)', profile);

export const dueSchedules = (board: Board, now: number): Schedule[] => select(board, 'next_at <= ?', now);

export const findSchedule = (board: Board, id: string): Schedule | undefined =>
  select(board, 'id = ?', id)[0];

export function readSchedule(board: Board, id: string): Schedule {
  const schedule = findSchedule(board, id);
  if (schedule) return schedule;
  throw new Refusal(
    `There is no schedule "${id}". Look under Schedules, or run: troupe cron list`,
    `没有定时任务“${id}”。`,
  );
}

export function saveSchedule(board: Board, schedule: StoredSchedule): Schedule {
  board.db.run(
    `REPLACE INTO schedules (id, profile, name, schedule, timezone, prompt, if_missed, session, creator, project, paused, next_at, created_at)
     VALUES (@id, @profile, @name, @schedule, @timezone, @prompt, @ifMissed, @session, @creator, @project, @paused, @nextAt, @createdAt)`,
    {
      ...schedule,
      creator: schedule.creator ?? null,
      project: schedule.project ?? null,
      paused: Number(schedule.paused),
    },
  );
  board.report({ kind: 'schedules' });
  return readSchedule(board, schedule.id);
}

export function deleteSchedule(board: Board, id: string): void {
  board.db.run('DELETE FROM firings WHERE schedule = ?', id);
  board.db.run('DELETE FROM schedules WHERE id = ?', id);
  board.report({ kind: 'schedules' });
}

/** Firings that are left out one after another, for one reason, share a record. */
export function recordFiring(
  board: Board,
  { id: schedule, firings: [last] }: Schedule,
  firing: Omit<Firing, 'id' | 'status'>,
): void {
  if (firing.outcome === 'overlapped' && last?.outcome === 'overlapped') {
    board.db.run(
      'UPDATE firings SET count = count + ?, noted_at = ? WHERE id = ?',
      firing.count,
      Date.now(),
      last.id,
    );
  } else {
    board.db.run(
      `INSERT INTO firings (schedule, due_at, outcome, count, task, noted_at)
       VALUES (@schedule, @dueAt, @outcome, @count, @task, @now)`,
      { ...firing, schedule, now: Date.now() },
    );
  }
  board.report({ kind: 'schedules' });
}

/** The task of an earlier firing that is neither done nor archived. */
export const openTaskOf = ({ db }: Board, schedule: string): string | undefined =>
  db.column<string>(
    `SELECT task FROM firings JOIN tasks ON tasks.id = task
     WHERE schedule = ? AND status NOT IN ('done', 'archived') LIMIT 1`,
    schedule,
  )[0];

export const isFiring = ({ db }: Board, task: string): boolean =>
  db.get('SELECT 1 FROM firings WHERE task = ?', task) !== undefined;

/** When each schedule that is on fires next. */
export const nextFiringTimes = ({ db }: Board): number[] =>
  db.column('SELECT next_at FROM schedules WHERE next_at IS NOT NULL');
