// The logs and caches that a dev command makes as it starts are not the task's work, even where no rule ignores them.
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { WorkContext } from '#host/work/context.ts';
import { hasWorktree, inRepositoryOf } from '#host/workspaces/changes/branch.ts';
import { untrackedIn } from '#host/workspaces/git/stage.ts';
import { dropNote, readNote, type Tree, writeNote } from '#host/workspaces/git/tree.ts';
import { openTree } from '#host/workspaces/git/worktree.ts';

async function inTree<T>(
  host: WorkContext,
  card: TaskRow,
  work: (tree: Tree, untracked: string[]) => Promise<T>,
): Promise<T | undefined> {
  if (!hasWorktree(card)) return undefined;
  return inRepositoryOf(host, card, async (repository) => {
    const tree = await openTree(repository, card);
    return tree && work(tree, (await untrackedIn(tree.git)).files);
  });
}

/** To be called before the command. What it resolves to leaves the files made since out of the task's commits. */
export async function watchDevFiles(host: WorkContext, card: TaskRow): Promise<() => Promise<void>> {
  await removeDevFiles(host, card);
  const before = new Set(await inTree(host, card, async (_, untracked) => untracked));
  return () =>
    inTree(host, card, (tree, untracked) =>
      writeNote(
        tree,
        'dev',
        untracked.filter((path) => !before.has(path)),
      ),
    );
}

/** One that somebody has committed meanwhile stays. */
export const removeDevFiles = (host: WorkContext, card: TaskRow): Promise<void> =>
  inTree(host, card, async (tree, untracked) => {
    const made = new Set(await readNote(tree, 'dev'));
    await tree.machine.remove(
      ...untracked.filter((path) => made.has(path)).map((path) => `${tree.folder}/${path}`),
    );
    await dropNote(tree, 'dev');
  });
