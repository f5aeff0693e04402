// An archive's board is fitted to this home in its own file, and then added to the board that is here.
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { profileDir } from '#host/agents/profiles/layout.ts';
import { type Database, openDatabase } from '#host/base/storage/database.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { followMovedHome, relocateTasks } from '#host/state/board/relocate.ts';
import { findTask } from '#host/state/board/tasks.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { type Board, openBoard } from '#host/state/databases/board.ts';
import { findProject } from '#host/state/projects/projects.ts';
import {
  contentsOfBoards,
  copyBoardRows,
  fitToHome,
  pauseImported,
  taskIdsIn,
} from '#host/state/transfer/board.ts';
import {
  copyProjects,
  copySharedMemory,
  countSharedMemories,
  nameProjects,
} from '#host/state/transfer/projects.ts';
import { TASK_AREAS, taskFolder } from '#host/workspaces/layout.ts';
import type { ImportReport } from '#shared/api/import-export.ts';
import { Refusal } from '#shared/refusal.ts';
import { isUsableTaskId, PAUSED } from '../arrival.ts';
import { leaving } from '../left-out.ts';
import { BOARD } from './format.ts';
import { WHY } from './reasons.ts';

export const damagedBoard = (): Refusal =>
  new Refusal(
    'The board in the archive is damaged, or from a newer Troupe, so nothing was imported. Export it again, perhaps without the board.',
    '归档中的看板已损坏，或来自更新版本的 Troupe，因此未导入任何内容。请重新导出，也可以不包含看板。',
  );

function withStaged<T>(scratch: string, work: (db: Database) => T): T {
  let db;
  try {
    db = openDatabase(join(scratch, BOARD), boardSchema);
    return work(db);
  } catch {
    throw damagedBoard();
  } finally {
    db?.close();
  }
}

function refit({ home, board }: EdgesContext, staged: Board, names: Map<string, string>): void {
  const { db } = staged;
  followMovedHome(db, home);
  const folderOf = (name: string): string => join(profileDir(home, name), 'workspace');
  for (const [from, name] of [...names].filter(([from, name]) => from !== name)) {
    staged.renameProfile(from, name);
    relocateTasks(staged, folderOf(from), folderOf(name));
  }
  fitToHome(db, board, taskFolder(home, 'workspaces', '/'));
}

function boardsOf(db: Database, scratch: string): ImportReport['boards'] {
  return contentsOfBoards(db).map(({ slug, name, ids, rows }) => {
    const folders = (area: (typeof TASK_AREAS)[number]): string[] =>
      ids.map((id) => taskFolder(scratch, area, id)).filter((folder) => existsSync(folder));
    const counts = Object.entries({
      tasks: ids.length,
      ...rows,
      workspaces: folders('workspaces').length,
      attachments: folders('attachments').flatMap((folder) => readdirSync(folder)).length,
    });
    return { slug, name, counts: Object.fromEntries(counts.filter(([, count]) => count > 0)) };
  });
}

/** Enters in `report` what the archive's board will add, if it has one. Returns the names here of its projects. */
export function prepareBoard(
  host: EdgesContext,
  scratch: string,
  names: Map<string, string>,
  report: ImportReport,
): Map<string, string> {
  if (!existsSync(join(scratch, BOARD))) return new Map();
  return withStaged(scratch, (db) => {
    const ids = taskIdsIn(db);
    if (!ids.every(isUsableTaskId)) throw new Error('A task’s id would lead out of its folder.');
    if (ids.some((id) => findTask(host.board, id))) {
      leaving(report.leftOut, null)(BOARD, WHY.boardHere);
      return new Map<string, string>();
    }
    const staged = openBoard(db, () => {});
    const projects = db.transaction(() => {
      refit(host, staged, names);
      report.paused = pauseImported(db, PAUSED.archive);
      return nameProjects(staged, host.board);
    });
    report.boards = boardsOf(db, scratch);
    report.projects = [...projects.values()].filter((name) => !findProject(host.board, name));
    report.sharedMemories = countSharedMemories(staged, host.board);
    return projects;
  });
}

/** To be called in a transaction, before anything else of the archive has moved in. */
export function admitBoard({ home, db, board }: EdgesContext, scratch: string): void {
  const ids = withStaged(scratch, (staged) => {
    const arriving = openBoard(staged, () => {});
    copyProjects(arriving, board);
    copySharedMemory(arriving, board);
    copyBoardRows(staged, db);
    return taskIdsIn(staged);
  });
  for (const area of TASK_AREAS) {
    for (const id of ids) {
      const [source, target] = [taskFolder(scratch, area, id), taskFolder(home, area, id)];
      if (!existsSync(source) || existsSync(target)) continue;
      mkdirSync(dirname(target), { recursive: true });
      renameSync(source, target);
    }
  }
  board.report({ kind: 'team' });
  board.report({ kind: 'inbox' });
}
