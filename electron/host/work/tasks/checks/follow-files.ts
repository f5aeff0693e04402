// Keeps a task's verdict in step with its files after the checks have run.
import { withLock } from '#host/base/utils/lock.ts';
import { checksOf, noteFiles, UNKNOWN_FILES } from '#host/state/board/checks.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Undoable } from '#host/workspaces/changes/undo.ts';
import type { WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import { fingerprintOf, workIn } from './exact-files.ts';

/** Gives up the passes that were got on other files than the run now has. A failure stands until the checks run again. */
export async function followRun(board: Board, task: string, lease: WorkspaceLease): Promise<void> {
  if (!checksOf(board, task).some(({ result }) => result?.exitCode === 0)) return;
  const files = await lease
    .currentFolder()
    .then(workIn)
    .then(fingerprintOf, () => UNKNOWN_FILES);
  noteFiles(board, task, files, true);
}

/** Around an undo or a redo. The verdict is given up first, so that a crash halfway leaves none that is false. */
export async function followingFiles<T>(
  board: Board,
  { id: task, folder }: Pick<Undoable, 'id' | 'folder'>,
  change: () => Promise<T>,
): Promise<T> {
  if (!checksOf(board, task).some(({ result }) => result)) return change();
  // A folder that is out of reach fails here, and keeps its verdict.
  await folder.read([]);
  return withLock(`verdict of ${task}`, async () => {
    noteFiles(board, task, UNKNOWN_FILES);
    try {
      return await change();
    } finally {
      noteFiles(board, task, await workIn(folder).then(fingerprintOf, () => UNKNOWN_FILES));
    }
  });
}
