import { join, sep } from 'node:path';
import { pathWithin } from '#host/base/files/paths.ts';
import type { Database } from '#host/base/storage/database.ts';
import { type Board, readFlag, writeFlag } from '#host/state/databases/board.ts';
import { runsOf, setArtifacts } from './run-records.ts';
import { SELECT_TASKS, type TaskRow, updateTask } from './tasks.ts';

type Column = [table: string, column: string];

const OF_GOALS: Column[] = [['goals', 'folder']];
const OF_SCHEDULES: Column[] = [
  ['schedules', 'workspace'],
  ['schedules', 'schedule'],
  ['watched_files', 'path'],
  ['schedule_events', 'name'],
];
const ALL_PATHS: Column[] = [
  ['tasks', 'workspace'],
  ['tasks', 'repository'],
  ['projects', 'path'],
  ['projects', 'repository'],
  ['reserves', 'repository'],
  ...OF_GOALS,
  ...OF_SCHEDULES,
];

/** `from` and `to` end in their separator. A path stands alone, or after its kind, as in `dir:PATH` and `watch:PATH`. */
function movePaths(db: Database, columns: Column[], from: string, to: string): void {
  for (const [table, column] of columns) {
    // With a separator after it, the folder itself is found like a path inside it.
    const value = `${column} || substr(@from, -1)`;
    const at = `instr(${value}, @from)`;
    const kind = `substr(${column}, 1, ${at} - 1)`;
    const moved = `${kind} || @to || substr(${value}, ${at} + length(@from))`;
    db.run(
      `UPDATE OR IGNORE ${table} SET ${column} = substr(${moved}, 1, length(${moved}) - 1)
       WHERE ${at} AND ${kind} IN ('', 'dir:', 'shared:', 'worktree:', 'watch:')`,
      { from, to },
    );
  }
}

/** Cards store absolute paths, so in a home that was moved or copied, those inside it are pointed at its new place. */
export function followMovedHome(db: Database, home: string): void {
  const now = join(home, sep);
  const was = readFlag(db, 'home');
  if (was === now) return;
  db.transaction(() => {
    writeFlag(db, 'home', now);
    if (was === undefined) return;
    movePaths(db, ALL_PATHS, was, now);
    // As they begin inside a JSON list.
    const [from, to] = [was, now].map((path) => JSON.stringify(path).slice(0, -1));
    db.run('UPDATE runs SET artifacts = replace(artifacts, @from, @to) WHERE instr(artifacts, @from)', {
      from,
      to,
    });
  });
}

/**
 * A folder that Troupe has moved takes along the cards and goals that work in it. Left behind, the next run would make
 * the old folder anew, and find none of its files there.
 */
export function relocateTasks(board: Board, from: string, to: string): void {
  const { db } = board;
  const moved = (path: string): string => {
    const inner = pathWithin(from, path);
    return inner === null ? path : join(to, inner);
  };
  const cards = db.all<TaskRow>(`${SELECT_TASKS} WHERE instr(coalesce(repository, workspace), ?) = 1`, from);
  db.transaction(() => {
    movePaths(db, OF_GOALS, join(from, sep), join(to, sep));
    for (const { id, workspace, repository } of cards) {
      updateTask(board, id, {
        workspace: workspace && moved(workspace),
        repository: repository && moved(repository),
      });
      for (const run of runsOf(board, id)) setArtifacts(board, run.id, run.artifacts.map(moved));
    }
  });
}

/** The same for the schedules that work in it or watch it. What they have seen there sets nothing off again. */
export function relocateSchedules(board: Board, from: string, to: string): void {
  movePaths(board.db, OF_SCHEDULES, join(from, sep), join(to, sep));
  board.report({ kind: 'schedules' });
}
