// A schedule's firing that has nothing to report leaves the board without ever being done, so nobody is told of it.
import { moveTask } from '#host/state/board/moves.ts';
import { lastHandIn, type RunResult } from '#host/state/board/run-records.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { changedFiles } from '#host/state/changes/changes.ts';
import type { Board } from '#host/state/databases/board.ts';
import { firingOf, isFiring, markQuiet } from '#host/state/schedules/firings.ts';
import type { WorkContext } from '#host/work/context.ts';
import { cleanUp } from '#host/workspaces/files/clean.ts';

/** Not with files to deliver or to merge, nor once the work has been handed in, since somebody then waits for it. */
export const mayBeQuiet = (board: Board, task: string, artifacts: string[]): boolean =>
  isFiring(board, task) &&
  artifacts.length === 0 &&
  !lastHandIn(board, task) &&
  (readTask(board, task).repository === null || changedFiles(board, task).length === 0);

export function endQuietly(board: Board, task: string, actor: string, run: RunResult): void {
  markQuiet(board, task);
  moveTask(board, task, 'archive', {
    actor,
    changes: { summary: run.summary, completedAt: Date.now(), failures: 0 },
    run,
  });
}

/** Nobody would come across its empty worktree to remove it. */
export async function tidyIfQuiet(host: WorkContext, task: string): Promise<void> {
  const card = readTask(host.board, task);
  if (card.repository && card.status === 'archived' && firingOf(host.board, task)?.quiet)
    await cleanUp(host, card).catch(host.fault);
}
