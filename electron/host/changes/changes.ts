// What a task changed, over all of its runs.
import type { ChangedFile, RecordGap } from '#shared/workspace.ts';
import type { Board } from '../board/board.ts';
import { type Entry, isSame } from '../workspaces/folder.ts';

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
  const files = changes.map(({ path, before, after, state }): ChangedFile => {
    const from = (!before && vanished.get(`${state} ${after?.hash}`)?.shift()?.path) || null;
    const kind = from ? 'moved' : before ? (after ? 'modified' : 'deleted') : 'added';
    return { path, kind, from, state, recorded: [before, after].every((it) => !it || it.hash) };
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
