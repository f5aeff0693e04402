// What a run changed is the difference between its folder before and after it, whichever tool or program did it.
import type { OpenRun } from '#host/state/board/run-records.ts';
import { noteGap, readBaseline, storeBaseline, storeChanges } from '#host/state/changes/changes.ts';
import { isSame } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { CACHES, type Folder } from '#host/workspaces/folders/folder.ts';
import { keepVersions } from './versions.ts';

type Recorded = Pick<OpenRun, 'id' | 'task'>;

export const UNRECORDED_NAMES = ['.git', ...CACHES];

export async function takeBaseline(
  { home, board }: WorkspacesContext,
  run: Recorded,
  folder: Folder,
): Promise<void> {
  const listing = await folder.list(UNRECORDED_NAMES);
  if (listing) await keepVersions(home, folder, [...listing]);
  storeBaseline(board, run.id, listing);
}

/** Replaces what was recorded of the run so far. */
export async function recordChanges(
  { home, board }: WorkspacesContext,
  run: Recorded,
  folder: Folder,
): Promise<void> {
  const before = readBaseline(board, run.id);
  const after = before && (await folder.list(UNRECORDED_NAMES));
  if (!before || !after) return noteGap(board, run.task, 'large_folder');

  const paths = new Set(
    [...before.keys(), ...after.keys()].filter((path) => !isSame(before.get(path), after.get(path))),
  );
  await keepVersions(
    home,
    folder,
    [...after].filter(([path]) => paths.has(path)),
  );
  const changes = [...paths].map((path) => ({
    path,
    before: before.get(path) ?? null,
    after: after.get(path) ?? null,
  }));
  board.db.transaction(() => {
    storeChanges(board, run, changes);
    const versions = changes.flatMap((change) => [change.before, change.after]);
    if (versions.some((it) => it?.kind === 'file' && !it.hash)) noteGap(board, run.task, 'large_files');
  });
}
