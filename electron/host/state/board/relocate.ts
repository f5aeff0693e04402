import { join, sep } from 'node:path';
import { pathWithin } from '#host/base/files/paths.ts';
import type { Database } from '#host/base/storage/database.ts';
import { type Board, readFlag, writeFlag } from '#host/state/databases/board.ts';
import { runsOf, setArtifacts } from './run-records.ts';
import { SELECT_TASKS, type TaskRow, updateTask } from './tasks.ts';

const FOLDER_COLUMNS = [
  ['tasks', 'workspace'],
  ['tasks', 'repository'],
  ['projects', 'path'],
  ['projects', 'repository'],
  ['reserves', 'repository'],
];

/** Cards store absolute paths, so in a home that was moved or copied, those inside it are pointed at its new place. */
export function followMovedHome(db: Database, home: string): void {
  const now = join(home, sep);
  const was = readFlag(db, 'home');
  if (was === now) return;
  db.transaction(() => {
    writeFlag(db, 'home', now);
    if (was === undefined) return;
    for (const [table, column] of FOLDER_COLUMNS) {
      db.run(
        `UPDATE ${table} SET ${column} = @now || substr(${column}, length(@was) + 1) WHERE instr(${column}, @was) = 1`,
        { was, now },
      );
    }
    // As `dir:PATH` and its kin.
    db.run(`UPDATE schedules SET workspace = replace(workspace, ':' || @was, ':' || @now)`, { was, now });
    // As they begin inside a JSON list.
    const [from, to] = [was, now].map((path) => JSON.stringify(path).slice(0, -1));
    db.run('UPDATE runs SET artifacts = replace(artifacts, @from, @to) WHERE instr(artifacts, @from)', {
      from,
      to,
    });
  });
}

/**
 * A folder that Troupe has moved takes along the cards that work in it. Left behind, a card's next run would make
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
    for (const { id, workspace, repository } of cards) {
      updateTask(board, id, {
        workspace: workspace && moved(workspace),
        repository: repository && moved(repository),
      });
      for (const run of runsOf(board, id)) setArtifacts(board, run.id, run.artifacts.map(moved));
    }
  });
}
