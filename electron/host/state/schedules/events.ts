// What waits for a schedule's next firing, and how a watched folder stood when it was last read.
import type { Board } from '#host/state/databases/board.ts';

export interface ScheduleEvent {
  id: number;
  /**
   * A `file` has arrived or changed, and an `aside` is one that the last firing may have changed itself, which sets
   * nothing off. A `delivery` came to the webhook. `retry` is the person's, after a failure.
   */
  kind: 'file' | 'aside' | 'delivery' | 'retry';
  /** A file's path, or the end of the name that a delivery's file is to have. */
  name: string;
}

export function addEvent(
  board: Board,
  schedule: string,
  { kind, name }: Omit<ScheduleEvent, 'id'>,
  body: Buffer | null = null,
): void {
  board.db.run(
    'INSERT INTO schedule_events (schedule, kind, name, body, created_at) VALUES (?, ?, ?, ?, ?)',
    schedule,
    kind,
    name,
    body,
    Date.now(),
  );
  board.report({ kind: 'schedules' });
}

export const eventsFor = ({ db }: Board, schedule: string): ScheduleEvent[] =>
  db.all('SELECT id, kind, name FROM schedule_events WHERE schedule = ? ORDER BY id', schedule);

export const bodyOfEvent = ({ db }: Board, id: number): Buffer =>
  db.column<Buffer | null>('SELECT body FROM schedule_events WHERE id = ?', id)[0] ?? Buffer.alloc(0);

/** Of the events that call for a firing. `first` and `last` are when they came. */
export const backlogOf = (
  { db }: Board,
  schedule: string,
): { count: number; bytes: number; first: number; last: number } | undefined =>
  db.get(
    `SELECT count(*) AS count, total(length(body)) AS bytes, min(created_at) AS first, max(created_at) AS last
     FROM schedule_events WHERE schedule = ? AND kind != 'aside' GROUP BY schedule`,
    schedule,
  );

export function dropEvents({ db }: Board, schedule: string, through = Number.MAX_SAFE_INTEGER): void {
  db.run('DELETE FROM schedule_events WHERE schedule = ? AND id <= ?', schedule, through);
}

/** By path. A stamp changes when its file does. */
export type Stamps = Map<string, string>;

export const stampsOf = ({ db }: Board, schedule: string): Stamps =>
  new Map(
    db
      .all<{ path: string; stamp: string }>(
        'SELECT path, stamp FROM watched_files WHERE schedule = ?',
        schedule,
      )
      .map(({ path, stamp }) => [path, stamp]),
  );

/** Null for a file that has gone. */
export function saveStamp({ db }: Board, schedule: string, path: string, stamp: string | null): void {
  if (stamp === null) db.run('DELETE FROM watched_files WHERE schedule = ? AND path = ?', schedule, path);
  else db.run('REPLACE INTO watched_files VALUES (?, ?, ?)', schedule, path, stamp);
}

export function replaceStamps(board: Board, schedule: string, stamps: Stamps): void {
  board.db.run('DELETE FROM watched_files WHERE schedule = ?', schedule);
  for (const [path, stamp] of stamps) saveStamp(board, schedule, path, stamp);
}
