// What a task changed, over all of its runs. A run's baseline is stored too, so that its changes can be recorded even
// if its host dies.
import type { RunRef } from '#host/state/board/run-records.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { ChangedFile, RecordGap } from '#shared/workspace.ts';
import { type Entry, isSame, type Item, type Listing } from './entry.ts';

export interface Change {
  path: string;
  before: Entry | null;
  after: Entry | null;
  /** Someone else changed it between two of the task's runs, so going back would lose their edit. */
  interleaved: boolean;
  state: ChangedFile['state'];
}

export function changesOf({ db }: Board, task: string): Change[] {
  const rows = db.all<Pick<Change, 'path' | 'state'> & { old: string; new: string }>(
    'SELECT path, old, new, state FROM changes WHERE task = ? ORDER BY path, run',
    task,
  );
  const changes = new Map<string, Change>();
  for (const { path, state, ...row } of rows) {
    const [before, after] = [JSON.parse(row.old), JSON.parse(row.new)] as [Entry | null, Entry | null];
    const earlier = changes.get(path);
    changes.set(
      path,
      earlier?.state === state
        ? { ...earlier, after, interleaved: earlier.interleaved || !isSame(earlier.after, before) }
        : { path, before, after, state, interleaved: false },
    );
  }
  return [...changes.values()].filter(({ before, after }) => !isSame(before, after));
}

/** An entry that has content, unlike a folder. */
export const fileIn = (entry: Entry | null): Entry | null => (entry?.kind === 'folder' ? null : entry);

/** The files that a task changed, by path inside its workspace. */
export function changedFiles(board: Board, task: string): ChangedFile[] {
  const changes = changesOf(board, task)
    .map((change) => ({ ...change, before: fileIn(change.before), after: fileIn(change.after) }))
    .filter(({ before, after }) => before ?? after);
  const vanished = Map.groupBy(
    changes.filter(({ before, after }) => !after && before?.hash && before.size > 0),
    ({ before, state }) => `${state} ${before?.hash}`,
  );
  const files = changes.map(({ path, before, after, state, interleaved }): ChangedFile => {
    const from = (!before && vanished.get(`${state} ${after?.hash}`)?.shift()?.path) || null;
    const kind = from ? 'moved' : before ? (after ? 'modified' : 'deleted') : 'added';
    return {
      path,
      kind,
      from,
      state,
      by: interleaved ? 'both' : 'agent',
      recorded: [before, after].every((it) => !it || it.hash),
    };
  });
  const moved = new Set(files.map(({ from }) => from));
  return files.filter(({ path }) => !moved.has(path));
}

export const gapsOfEach = ({ db }: Board, tasks: string[]): ((task: string) => RecordGap[]) =>
  db.columnsFor('SELECT task, kind FROM record_gaps WHERE task IN (SELECT value FROM json_each(?))', tasks);

export const gapsOf = (board: Board, task: string): RecordGap[] => gapsOfEach(board, [task])(task);

export function noteGap(board: Board, task: string, kind: RecordGap): void {
  const { changes } = board.db.run('INSERT OR IGNORE INTO record_gaps VALUES (?, ?)', task, kind);
  if (changes > 0) board.report({ kind: 'card', id: task });
}

export function clearGap(board: Board, task: string, kind: RecordGap): void {
  const { changes } = board.db.run('DELETE FROM record_gaps WHERE task = ? AND kind = ?', task, kind);
  if (changes > 0) board.report({ kind: 'card', id: task });
}

/** Replaces what was recorded of a run so far. */
export function storeChanges(
  board: Board,
  run: Pick<RunRef, 'id' | 'task'>,
  changes: Pick<Change, 'path' | 'before' | 'after'>[],
): void {
  const { db } = board;
  const replaced = db.run('DELETE FROM changes WHERE task = ? AND run = ?', run.task, run.id).changes;
  for (const { path, before, after } of changes) {
    const values = [run.task, run.id, path, JSON.stringify(before), JSON.stringify(after)];
    db.run('INSERT INTO changes (task, run, path, old, new) VALUES (?, ?, ?, ?, ?)', ...values);
  }
  if (replaced + changes.length > 0) board.report({ kind: 'card', id: run.task });
}

export function markUndone({ db }: Board, task: string, path: string): void {
  db.run("UPDATE changes SET state = 'undone' WHERE task = ? AND path = ? AND state = 'applied'", task, path);
}

/** Gives up a task's claim on the kept versions of its files. Returns how many changes that affects. */
export function dropChanges({ db }: Board, task: string): number {
  db.run('DELETE FROM baselines WHERE run IN (SELECT id FROM runs WHERE task = ?)', task);
  return db.run("UPDATE changes SET state = 'dropped' WHERE task = ? AND state != 'dropped'", task).changes;
}

/** The hashes of the versions that some task's diff or undo needs. */
export const neededVersions = ({ db }: Board): (string | null)[] =>
  db.column(
    `SELECT old ->> 'hash' FROM changes WHERE state != 'dropped'
     UNION SELECT new ->> 'hash' FROM changes WHERE state != 'dropped'`,
  );

export function dropBaseline({ db }: Board, run: number): void {
  db.run('DELETE FROM baselines WHERE run = ?', run);
}

/** The run of this task that has a baseline still: it is going on, or its last changes are yet to be recorded. */
export const unrecordedRun = ({ db }: Board, task: string): RunRef | undefined =>
  db.get('SELECT id, task, profile FROM baselines JOIN runs ON id = run WHERE task = ?', task);

/** Null stands for a folder that is too large to record. */
export function storeBaseline({ db }: Board, run: number, listing: Listing | null): void {
  db.run('INSERT INTO baselines VALUES (?, ?)', run, listing && JSON.stringify([...listing]));
}

export function readBaseline({ db }: Board, run: number): Listing | null {
  const [json] = db.column<string | null>('SELECT listing FROM baselines WHERE run = ?', run);
  return json ? new Map(JSON.parse(json) as Item[]) : null;
}

export const hasBaselines = ({ db }: Board): boolean => db.get('SELECT 1 FROM baselines') !== undefined;
