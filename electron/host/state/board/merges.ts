// The merge queue's rows: one for each worktree task that has finished.
import type { Board } from '#host/state/databases/board.ts';
import type { TaskMerge } from '#shared/merge.ts';

export function mergeStatesOfEach({ db }: Board, ids: string[]): (id: string) => TaskMerge | null {
  const rows = db.all<TaskMerge & { task: string }>(
    'SELECT task, state, target AS "into" FROM merges WHERE task IN (SELECT value FROM json_each(?))',
    JSON.stringify(ids),
  );
  const states = new Map(rows.map(({ task, ...merge }) => [task, merge]));
  return (id) => states.get(id) ?? null;
}
