// Undoing puts back only what the task changed, and only where nobody has changed it since.
import { updateTask } from '#host/state/board/tasks.ts';
import { type Change, changedFiles, changesOf, fileIn, markUndone } from '#host/state/changes/changes.ts';
import { isSame, type Item, type Listing } from '#host/state/changes/entry.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { batchesOf, type Folder, shallowestFirst } from '#host/workspaces/folders/folder.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { LIMITS, type UndoResult } from '#shared/workspace.ts';
import { notChanged } from './diff.ts';
import { UNRECORDED_NAMES } from './record.ts';
import { readVersion } from './versions.ts';

type Conflict = UndoResult['conflicts'][number];

export interface UndoOptions {
  paths?: string[];
  skipConflicts: boolean;
}

const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

function chosenChanges({ board }: WorkspacesContext, task: string, paths?: string[]): Change[] {
  const changes = changesOf(board, task).filter(({ state }) => state === 'applied');
  if (changes.length === 0) {
    throw new Refusal(`Task ${task} has no changes to undo.`, `任务 ${task} 没有可撤销的改动。`);
  }
  if (!paths) return changes;
  const files = changedFiles(board, task).filter(({ state }) => state === 'applied');
  const chosen = new Set(
    paths.flatMap((path) => {
      const file = files.find((it) => it.path === path || it.from === path);
      if (!file) throw notChanged(task, path);
      return [file.path, file.from];
    }),
  );
  return changes.filter(({ path }) => chosen.has(path));
}

function conflictOf(
  { path, before, after, interleaved }: Change,
  now: Listing,
): Conflict['reason'] | undefined {
  // Back already, by hand or by an undo that was cut short.
  if (isSame(now.get(path), before)) return undefined;
  if (fileIn(before) && !before?.hash) return 'unrecorded';
  return interleaved || !isSame(now.get(path), after) ? 'edited' : undefined;
}

/** Also those that have no room: a file stands where their folder was, or their place is a folder that is in use. */
function conflictsAmong(changes: Change[], now: Listing): Conflict[] {
  const reasons = new Map(changes.map((change) => [change.path, conflictOf(change, now)]));
  const staying = [...now].filter(([path]) => !reasons.has(path) || reasons.get(path));
  const files = new Set(staying.flatMap(([path, entry]) => (fileIn(entry) ? [path] : [])));
  const usedFolders = new Set(staying.flatMap(([path]) => foldersAbove(path)));
  return changes.flatMap(({ path, before }) => {
    const crowded =
      before && (foldersAbove(path).some((it) => files.has(it)) || (fileIn(before) && usedFolders.has(path)));
    const reason = reasons.get(path) ?? (crowded ? 'edited' : undefined);
    return reason ? [{ path, reason }] : [];
  });
}

async function restore(home: string, folder: Folder, changes: Change[], now: Listing): Promise<void> {
  const due = changes.filter(({ path, before }) => !isSame(now.get(path), before));
  const unwanted = due.flatMap(({ path, before, after }): Item[] =>
    after && after.kind !== before?.kind ? [[path, after]] : [],
  );
  const wanted = due.flatMap(({ path, before }): Item[] => (before ? [[path, before]] : []));
  const withContent = async ([path, entry]: Item): Promise<[...Item, Buffer]> => [
    path,
    entry,
    entry.hash ? await readVersion(home, entry.hash) : Buffer.alloc(0),
  ];
  await folder.remove(unwanted.sort(shallowestFirst).reverse());
  for (const batch of batchesOf(wanted.sort(shallowestFirst)))
    await folder.write(await Promise.all(batch.map(withContent)));
}

export async function undoChanges(
  host: WorkspacesContext,
  task: string,
  folder: Folder,
  options: UndoOptions,
): Promise<UndoResult> {
  const { board } = host;
  const changes = chosenChanges(host, task, options.paths);
  const now = await folder.list(UNRECORDED_NAMES);
  if (!now) {
    throw new Refusal(
      `The folder now holds more than ${LIMITS.folderEntries} files, too many to compare. Nothing was undone.`,
      `该文件夹中的文件已超过 ${LIMITS.folderEntries} 个，无法比较。未撤销任何改动。`,
    );
  }
  const conflicts = conflictsAmong(changes, now);
  if (conflicts.length > 0 && !options.skipConflicts) return { undone: [], conflicts };

  const skipped = new Set(conflicts.map(({ path }) => path));
  const safe = changes.filter(({ path }) => !skipped.has(path));
  await restore(host.home, folder, safe, now);
  const undone = safe.filter(({ before, after }) => fileIn(before) ?? fileIn(after)).map(({ path }) => path);
  board.db.transaction(() => {
    for (const { path } of safe) markUndone(board, task, path);
    if (undone.length > 0) recordEvent(board, task, 'undone', PERSON, undone.slice(0, 20).join(', '));
    updateTask(board, task, {});
  });
  return { undone, conflicts };
}
