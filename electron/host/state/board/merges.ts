// The merge queue's rows: one for each worktree task that has finished.
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import type { MergeProblem, MergeState, TaskMerge } from '#shared/merge.ts';
import { PERSON } from '#shared/profile.ts';
import { ancestorsOf, readTask, updateTask } from './tasks.ts';

/** Two commits or trees, whose difference is a task's work. */
export interface Range {
  base: string;
  head: string;
}

/** A commit that has passed its checks. It is stored before the target moves to it. */
export interface Landing {
  from: string;
  to: string;
  /** What each task in it brings, and where that task's branch stood. */
  parts: (Range & { task: string; tip: string })[];
}

export interface MergeRow {
  task: string;
  /** An `empty` branch has nothing to merge. Clients see neither that state nor `discarded`. */
  state: MergeState | 'empty' | 'discarded';
  target: string;
  /** The task's `completedAt` when git was last read. While the two differ, the row is about earlier work. */
  finishedAt: number | null;
  /** Where the task's branch and the target stood then. */
  tip: string | null;
  targetTip: string | null;
  /** What a merge would bring, or has brought. */
  range: Range | null;
  reverting: boolean;
  /** When it was queued, or merged. */
  since: number;
  /** How often it has gone back to its agent since the person last queued it. */
  returns: number;
  problem: MergeProblem | null;
  /** A queued task is not tried again before this time, unless the target moves. */
  heldUntil: number | null;
  landing: Landing | null;
}

/** For a hold that no time ends. */
export const FOR_GOOD = Number.MAX_SAFE_INTEGER;

const BLANK = {
  finishedAt: null,
  tip: null,
  targetTip: null,
  range: null,
  reverting: false,
  since: 0,
  returns: 0,
  problem: null,
  heldUntil: null,
  landing: null,
} satisfies Partial<MergeRow>;

type Stored = Omit<MergeRow, 'range' | 'problem' | 'landing' | 'reverting'> &
  Record<'range' | 'problem' | 'landing', string | null> & { reverting: 0 | 1 };

const SELECT = `SELECT task, state, target, finished_at AS finishedAt, tip, target_tip AS targetTip, range, reverting,
  since, returns, problem, held_until AS heldUntil, landing FROM merges JOIN tasks ON tasks.id = task`;

const fromStored = (row: Stored): MergeRow => ({
  ...row,
  reverting: row.reverting === 1,
  range: JSON.parse(row.range ?? 'null') as MergeRow['range'],
  problem: JSON.parse(row.problem ?? 'null') as MergeRow['problem'],
  landing: JSON.parse(row.landing ?? 'null') as MergeRow['landing'],
});

const rowsWhere = ({ db }: Board, condition: string, ...values: unknown[]): MergeRow[] =>
  db.all<Stored>(`${SELECT} WHERE ${condition} ORDER BY since, position`, ...values).map(fromStored);

export const findMerge = (board: Board, id: string): MergeRow | undefined =>
  rowsWhere(board, 'task = ?', id)[0];

/** A task's first row needs `state` and `target`. */
export function saveMerge(board: Board, task: string, changes: Partial<MergeRow>): void {
  const row = { ...BLANK, ...findMerge(board, task), ...changes, task };
  board.db.run(
    `REPLACE INTO merges (task, state, target, finished_at, tip, target_tip, range, reverting, since, returns, problem,
       held_until, landing)
     VALUES (@task, @state, @target, @finishedAt, @tip, @targetTip, @range, @reverting, @since, @returns, @problem,
       @heldUntil, @landing)`,
    {
      ...row,
      reverting: Number(row.reverting),
      range: row.range && JSON.stringify(row.range),
      problem: row.problem && JSON.stringify(row.problem),
      landing: row.landing && JSON.stringify(row.landing),
    },
  );
  if (changes.state || changes.problem !== undefined) updateTask(board, task, {});
}

const IS_CURRENT = 'finished_at = completed_at';

/** Work that is back with its agent stays `returned`. Any other task that is open again has no merge state. */
export function mergeStatesOfEach({ db }: Board, ids: string[]): (id: string) => TaskMerge | null {
  const rows = db.all<TaskMerge & { task: string }>(
    `SELECT task, state, target AS "into" FROM merges JOIN tasks ON tasks.id = task
     WHERE task IN (SELECT value FROM json_each(?)) AND state NOT IN ('empty', 'discarded')
       AND (${IS_CURRENT} OR state = 'returned' AND status != 'archived')`,
    JSON.stringify(ids),
  );
  const states = new Map(rows.map(({ task, ...merge }) => [task, merge]));
  return (id) => states.get(id) ?? null;
}

export const mergeStateOf = (board: Board, id: string): TaskMerge | null =>
  mergeStatesOfEach(board, [id])(id);

/** The branch that a task was merged into, unless it has been reopened since. */
export function mergedInto(board: Board, id: string): string | null {
  const merge = mergeStateOf(board, id);
  return merge?.state === 'merged' ? merge.into : null;
}

/** The tasks whose state git can change: the finished worktree tasks on the board, and any that was being landed. */
export const followedTasks = ({ db }: Board): string[] =>
  db.column(
    `SELECT id FROM tasks INDEXED BY finished_worktrees WHERE status = 'done' AND repository IS NOT NULL
     UNION SELECT task FROM merges WHERE state IN ('queued', 'checking')`,
  );

/** Those for which git has not been read since they finished. */
export const unreadTasks = ({ db }: Board): string[] =>
  db.column(
    `SELECT id FROM tasks INDEXED BY finished_worktrees LEFT JOIN merges ON task = id
     WHERE status = 'done' AND repository IS NOT NULL AND finished_at IS NOT completed_at`,
  );

/** Oldest first. */
export const queuedMerges = (board: Board): MergeRow[] =>
  rowsWhere(board, `state = 'queued' AND ${IS_CURRENT}`);

/** A task's branch holds its parents' work, so it waits while that is being mended. */
export const returnedParentOf = (board: Board, id: string): string | undefined =>
  [...ancestorsOf(board, id)].find((parent) => mergeStateOf(board, parent)?.state === 'returned');

export const dueMerges = (board: Board): MergeRow[] =>
  queuedMerges(board).filter(
    ({ task, heldUntil }) => (heldUntil ?? 0) <= Date.now() && !returnedParentOf(board, task),
  );

export const hasMergeWork = (board: Board): boolean =>
  unreadTasks(board).length > 0 || dueMerges(board).length > 0;

/** What cannot get further without the person. */
export const mergesForPerson = (board: Board): MergeRow[] =>
  rowsWhere(
    board,
    `${IS_CURRENT} AND (state IN ('unmerged', 'returned') AND status = 'done'
       OR state IN ('queued', 'checking') AND problem IS NOT NULL)`,
  );

export const mergedSince = (board: Board, repository: string, target: string, time: number): MergeRow[] =>
  rowsWhere(
    board,
    "state = 'merged' AND repository = ? AND target = ? AND since >= ?",
    repository,
    target,
    time,
  );

/** What an earlier host was checking, or held, is tried again. */
export function resetQueue({ db }: Board): void {
  db.run("UPDATE merges SET state = 'queued', held_until = NULL WHERE state IN ('queued', 'checking')");
}

/** Skips a task that has nothing to merge, or is being checked. One that is held is tried again. */
export function queueMerges(board: Board, ids: string[], actor: string | null): void {
  board.db.transaction(() => {
    for (const id of ids) {
      const row = findMerge(board, id);
      if (!row || row.finishedAt !== readTask(board, id).completedAt) continue;
      if (row.state === 'queued') saveMerge(board, id, { problem: null, heldUntil: null });
      if (!['unmerged', 'returned', 'discarded'].includes(row.state)) continue;
      const returns = actor === PERSON ? 0 : row.returns;
      saveMerge(board, id, { state: 'queued', since: Date.now(), returns, problem: null, heldUntil: null });
      recordEvent(board, id, 'queued', actor, row.target);
    }
  });
}

/** Whether a commit is one that the task's agent handed in, and so has been looked over already. */
export const wasHandedIn = ({ db }: Board, task: string, commit: string | null): boolean =>
  db.get('SELECT 1 FROM runs WHERE task = ? AND handed_in = ?', task, commit) !== undefined;
