// A workspace as a run found it. It is stored, so that the run's changes can be recorded even if its host dies.
import type { RunRef } from '#host/state/board/run-records.ts';
import type { Board } from '#host/state/databases/board.ts';
import { type Recording, stepsSince } from './changes.ts';
import type { Entry } from './entry.ts';

export interface Baseline {
  /** The pack whose list has the rest. */
  pack: string | null;
  /** A later one counts over an earlier one. Null for a path that has gone. */
  items: (readonly [path: string, entry: Entry | null])[];
}

export function storeBaseline(
  { db }: Board,
  subject: string,
  run: number | null,
  { pack, items }: Baseline,
): Recording {
  const since = db.column<number | null>('SELECT max(id) FROM changes')[0] ?? 0;
  db.run(
    'REPLACE INTO baselines (subject, run, listing, since, pack) VALUES (?, ?, ?, ?, ?)',
    subject,
    run,
    JSON.stringify(items),
    since,
    pack,
  );
  return { subject, run, since };
}

/** The folder as it was last recorded: the baseline, with the steps since. */
export interface OpenRecording extends Recording, Baseline {
  /** False for a baseline from a release that noted nothing of when calls ran. */
  timed: boolean;
}

export function readRecording(board: Board, subject: string): OpenRecording | undefined {
  const row = board.db.get<Recording & { listing: string; timed: number; pack: string | null }>(
    'SELECT subject, run, since, listing, timed, pack FROM baselines WHERE subject = ?',
    subject,
  );
  if (!row) return undefined;
  const { listing, timed, ...recording } = row;
  const steps = stepsSince(board, subject, row.since).map(({ path, after }) => [path, after] as const);
  return {
    ...recording,
    items: [...(JSON.parse(listing) as Baseline['items']), ...steps],
    timed: timed === 1,
  };
}

export const isPackInBaseline = ({ db }: Board, pack: string): boolean =>
  db.get('SELECT 1 FROM baselines WHERE pack = ?', pack) !== undefined;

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
