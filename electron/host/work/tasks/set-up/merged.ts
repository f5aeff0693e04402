// A merged task's worktree goes once no other task needs it. Its diff is in git, and its artifacts are kept.
import { basename, join } from 'node:path';
import { pathWithin } from '#host/base/files/paths.ts';
import { nextSlice } from '#host/base/utils/slices.ts';
import { mergedInto } from '#host/state/board/merges.ts';
import { openRuns, runsOf, setArtifacts } from '#host/state/board/run-records.ts';
import { childrenOf, readTask, updateTask } from '#host/state/board/tasks.ts';
import { mergedWithWorktree, releasePort } from '#host/state/changes/worktrees.ts';
import type { WorkContext } from '#host/work/context.ts';
import {
  hasWorktree,
  inRepositoryOf,
  targetOfTask,
  type WorktreeTask,
} from '#host/workspaces/changes/branch.ts';
import { whoNeeds } from '#host/workspaces/files/clean.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import { copyPaths } from '#host/workspaces/folders/sync.ts';
import { removeWorktree } from '#host/workspaces/git/checkout.ts';
import { treeOfFiles } from '#host/workspaces/git/diff.ts';
import { strandedIn } from '#host/workspaces/git/objections.ts';
import { openTree, type Repository } from '#host/workspaces/git/worktree.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import { isFinished } from '#shared/board.ts';
import { inBackground } from './background.ts';

/** False if one is too large to be kept anywhere else. Those of another machine were fetched when they were handed in. */
async function keepArtifacts(
  { board, home }: WorkContext,
  { id, workspace }: WorktreeTask,
): Promise<boolean> {
  const delivered = taskFolder(home, 'delivered', id);
  const runs = runsOf(board, id);
  const inside = runs.flatMap(({ artifacts }) =>
    artifacts.flatMap((path) => pathWithin(workspace, path) || []),
  );
  if (!(await copyPaths(localFolder(home, workspace), localFolder(home, delivered), inside))) return false;
  const moved = (path: string): string => {
    const inner = pathWithin(workspace, path);
    return inner ? join(delivered, inner) : path;
  };
  for (const run of runs) setArtifacts(board, run.id, run.artifacts.map(moved));
  return true;
}

/** The person may have gone on working there. */
async function holdsMore(repository: Repository, card: WorktreeTask): Promise<boolean> {
  const tree = await openTree(repository, card);
  if (!tree) return false;
  const committed = await tree.git.ask('rev-parse', 'HEAD^{tree}');
  return committed !== (await treeOfFiles(tree)) || (await strandedIn(tree)).length > 0;
}

function isSpare(host: WorkContext, id: string): boolean {
  const { board } = host;
  // Asked first, since a child that waits is the usual reason and the search of all tasks is slow.
  if (childrenOf(board, id).some((child) => !isFinished(readTask(board, child)))) return false;
  return (
    mergedInto(board, id) !== null &&
    !openRuns(board).some(({ task }) => task === id) &&
    !whoNeeds(host, readTask(board, id))
  );
}

async function retire(host: WorkContext, card: WorktreeTask): Promise<void> {
  const into = targetOfTask(host.board, card);
  await inRepositoryOf(host, card, async (repository) => {
    if (await holdsMore(repository, card)) return;
    if (!repository.machine.remote && !(await keepArtifacts(host, card))) return;
    // It may have been reopened meanwhile.
    if (!isSpare(host, card.id)) return;
    await removeWorktree(repository, card, into);
    releasePort(host.board, basename(card.workspace));
    updateTask(host.board, card.id, {});
  });
}

/** Each hand-in is tried once by a host. One that has to stay is left to a clean-up. */
const tried = new WeakMap<WorkContext, Set<string>>();

export function removeMergedWorktrees(host: WorkContext): void {
  const done = tried.get(host) ?? new Set();
  tried.set(host, done);
  for (const { id, completedAt } of mergedWithWorktree(host.board)) {
    const key = `worktree of ${id} at ${completedAt}`;
    if (done.has(key) || !isSpare(host, id)) continue;
    done.add(key);
    const card = readTask(host.board, id);
    // A batch may have merged many, and each starts git.
    if (hasWorktree(card)) inBackground(host, key, () => nextSlice().then(() => retire(host, card)));
  }
}
