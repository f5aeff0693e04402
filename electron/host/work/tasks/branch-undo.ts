// Undo and redo for a worktree task.
import { mergedInto } from '#host/state/board/merges.ts';
import { childrenOf, readTask } from '#host/state/board/tasks.ts';
import { changedFiles } from '#host/state/changes/changes.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { Branch } from '#host/workspaces/changes/branch-undo.ts';
import {
  hasWorktree,
  inRepositoryOf,
  refreshBranch,
  type WorktreeTask,
} from '#host/workspaces/changes/branch.ts';
import type { Subject } from '#host/workspaces/changes/diff.ts';
import type { UndoChoice } from '#shared/workspace.ts';
import { followingFiles } from './checks/follow-files.ts';

/** The unmerged tasks below a card that have a branch in its repository. */
export function heirsOf(host: WorkContext, { id, repository }: WorktreeTask): WorktreeTask[] {
  const below = new Set(childrenOf(host.board, id));
  for (const child of below) for (const next of childrenOf(host.board, child)) below.add(next);
  return [...below]
    .map((child) => readTask(host.board, child))
    .filter(hasWorktree)
    .filter((card) => card.repository === repository && !mergedInto(host.board, card.id));
}

export async function choicesOnBranch(host: WorkContext, card: WorktreeTask): Promise<UndoChoice[]> {
  await refreshBranch(host, card);
  return changedFiles(host.board, card.id)
    .filter(({ state }) => state === 'applied')
    .map((file) => ({ ...file, conflict: null, ticked: true }));
}

/** Each task whose files `work` may change has its verdict follow them. */
export const onBranch = <T>(
  host: WorkContext,
  subject: Subject,
  card: WorktreeTask,
  work: (branch: Branch) => Promise<T>,
): Promise<T> =>
  inRepositoryOf(host, card, (repository) => {
    const heirs = heirsOf(host, card);
    const following = ([next, ...rest]: WorktreeTask[]): Promise<T> =>
      next
        ? followingFiles(host.board, { id: next.id, folder: repository.machine.folder(next.workspace) }, () =>
            following(rest),
          )
        : work({ ...subject, repository, card, heirs });
    return following([card, ...heirs]);
  });
