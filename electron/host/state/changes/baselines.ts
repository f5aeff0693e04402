// A workspace as a run found it. It is stored, so that the run's changes can be recorded even if its host dies.
import type { RunRef } from '#host/state/board/run-records.ts';
import type { Board } from '#host/state/databases/board.ts';
import { type Recording, stepsSince } from './changes.ts';
import type { Item, Listing } from './entry.ts';

export function storeBaseline(
  { db }: Board,
  subject: string,
  run: number | null,
  listing: Listing,
): Recording {
  const since = db.column<number | null>('SELECT max(id) FROM changes')[0] ?? 0;
  const json = JSON.stringify([...listing]);
  db.run(
    'REPLACE INTO baselines (subject, run, listing, since) VALUES (?, ?, ?, ?)',
    subject,
    run,
    json,
    since,
  );
  return { subject, run, since };
}

export interface OpenRecording extends Recording {
  /** The folder as it was last recorded: the baseline, with the steps since. */
  known: Listing;
  /** False for a baseline from a release that noted nothing of when calls ran. */
  timed: boolean;
}

export function readRecording(board: Board, subject: string): OpenRecording | undefined {
  const row = board.db.get<Recording & { listing: string; timed: number }>(
    'SELECT subject, run, since, listing, timed FROM baselines WHERE subject = ?',
    subject,
  );
  if (!row) return undefined;
  const known: Listing = new Map(JSON.parse(row.listing) as Item[]);
  for (const { path, after } of stepsSince(board, subject, row.since)) {
    if (after) known.set(path, after);
    else known.delete(path);
  }
  return { subject, run: row.run, since: row.since, known, timed: row.timed === 1 };
}

export function dropBaseline({ db }: Board, subject: string): void {
  db.run('DELETE FROM baselines WHERE subject = ?', subject);
}

/** The run of this task that has a baseline still: it is going on, or its last changes are yet to be recorded. */
export const unrecordedRun = ({ db }: Board, task: string): RunRef | undefined =>
  db.get('SELECT id, task, profile FROM baselines JOIN runs ON id = run WHERE subject = ?', task);

/** Whether another run is about to need a baseline of this task's folder. */
export const isFolderAwaited = ({ db }: Board, task: string): boolean =>
  db.get(
    `SELECT 1 FROM tasks WHERE status IN ('ready', 'review', 'running') AND (id != @task OR status != 'running')
     AND workspace = (SELECT workspace FROM tasks WHERE id = @task)`,
    { task },
  ) !== undefined;
