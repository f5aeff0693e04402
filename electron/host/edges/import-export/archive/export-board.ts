// The board, as it goes into a team's archive: its records, and the folders that Troupe keeps for its tasks.
import { existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pathWithin } from '#host/base/files/paths.ts';
import { allTasks } from '#host/state/board/lists.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { listProjects } from '#host/state/projects/projects.ts';
import { sharedEntries } from '#host/state/projects/shared-memory.ts';
import { trimForExport } from '#host/state/transfer/board.ts';
import { TASK_AREAS, taskFolder } from '#host/workspaces/layout.ts';
import { type Leave, unlessUnreadable } from '../left-out.ts';
import { BOARD, isArchivePath } from './format.ts';
import { copyMasked } from './masked-copy.ts';
import { add, addFile, type Packing, requireRoom } from './packing.ts';
import { WHY } from './reasons.ts';

const INSTALLED = new Set(['node_modules', '.venv', '__pycache__']);
const KEY_FILE =
  /^\.env(\.(?!example|sample|template).+)?$|^\.(envrc|netrc|npmrc|pypirc|git-credentials|ssh|aws)$/;

/** The files and empty folders at or under `path`, which is relative to the home, each with its size. */
async function* filesAt(packing: Packing, path: string, leave: Leave): AsyncGenerator<[string, number]> {
  const source = join(packing.host.home, path);
  const stats = await unlessUnreadable(leave, path, () => lstat(source));
  if (!stats) return;
  const [own, { secrets }] = [basename(path), packing.wanted];
  if (INSTALLED.has(own)) leave(path, WHY.installed);
  else if (!secrets && KEY_FILE.test(own)) leave(path, WHY.secret);
  else if (!secrets && own === '.git') leave(path, WHY.gitHistory);
  else if (stats.isDirectory()) {
    const names = await unlessUnreadable(leave, path, () => readdir(source));
    if (names?.length === 0 && isArchivePath(path)) yield [path, 0];
    for (const name of names ?? []) yield* filesAt(packing, `${path}/${name}`, leave);
  } else if (!stats.isFile()) leave(path, WHY.link);
  else yield [path, stats.size];
}

/** A worktree is of no use without its repository, which has the task's branch. */
const foldersOf = (home: string, { id, workspaceKind }: TaskRow): string[] =>
  TASK_AREAS.filter((area) => area !== 'workspaces' || workspaceKind !== 'worktree')
    .map((area) => taskFolder(home, area, id))
    .filter((folder) => existsSync(folder));

/** Returns how many tasks went in. */
export async function addBoard(packing: Packing, leave: Leave): Promise<number> {
  const { host, wanted } = packing;
  const cards = allTasks(host.board);
  const projects = listProjects(host.board);
  if (cards.length + projects.length + sharedEntries(host.board, null).length === 0) return 0;
  if (!wanted.board || !wanted.history) {
    leave(BOARD, WHY.boardUnwanted);
    return 0;
  }
  const paths: string[] = [];
  let bytes = 0;
  for (const { path } of projects) leave(path, WHY.folder);
  for (const card of cards) {
    const elsewhere = card.repository ?? (card.workspaceKind === 'scratch' ? null : card.workspace);
    if (elsewhere && pathWithin(join(host.home, 'kanban'), elsewhere) === null) leave(elsewhere, WHY.folder);
    // What it has not handed in is on no branch yet.
    if (card.repository && card.workspace && card.completedAt === null && card.status !== 'archived')
      leave(card.workspace, WHY.folder);
    for (const folder of foldersOf(host.home, card)) {
      for await (const [path, size] of filesAt(packing, pathWithin(host.home, folder) ?? '', leave))
        requireRoom(paths.push(path), (bytes += size));
    }
  }
  await copyMasked(packing, host.db, boardSchema, await add(packing, BOARD), { trim: trimForExport });
  for (const path of paths) {
    const reason = await unlessUnreadable(leave, path, () => addFile(packing, join(host.home, path), path));
    if (reason) leave(path, reason);
  }
  return cards.length;
}
