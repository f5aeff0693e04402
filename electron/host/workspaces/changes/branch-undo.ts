// In a worktree, an undo and a redo are commits on the task's branch. Whatever was uncommitted is committed first, so
// neither loses anything.
import {
  addBranchUndo,
  type BranchFile,
  branchUndosOf,
  narrowBranchUndo,
} from '#host/state/changes/branches.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { checkOut } from '#host/workspaces/git/checkout.ts';
import { filesBetween, workOf } from '#host/workspaces/git/diff.ts';
import type { Git } from '#host/workspaces/git/git.ts';
import { inGroups, literally, rewriting } from '#host/workspaces/git/tree.ts';
import {
  branchOf,
  commitWork,
  hasBranch,
  type Repository,
  signedAs,
  treeAt,
} from '#host/workspaces/git/worktree.ts';
import { Refusal } from '#shared/refusal.ts';
import type { RedoResult, UndoResult } from '#shared/workspace.ts';
import { recordBranch, targetOfTask, type WorktreeTask } from './branch.ts';
import { notChanged, type Subject } from './diff.ts';
import type { RedoOptions, UndoOptions } from './undo.ts';

export interface Branch extends Subject {
  repository: Repository;
  card: WorktreeTask;
  /** The unmerged tasks whose branches have grown out of this one, and would bring its files along. */
  heirs: WorktreeTask[];
}

const pathsOf = (files: BranchFile[]): string[] =>
  files.flatMap(({ path, from }) => (from ? [path, from] : path)).sort();

/** Those of `files` that are the same in both commits. */
async function alike({ list }: Git, files: BranchFile[], a: string, b: string): Promise<BranchFile[]> {
  const differing = new Set(await list('diff-tree', '-r', '-z', '--name-only', a, b));
  return files.filter((file) => !pathsOf([file]).some((path) => differing.has(path)));
}

/** False for a task that has no branch. */
async function settle(repository: Repository, card: WorktreeTask): Promise<boolean> {
  if (!(await hasBranch(repository, card.id))) return false;
  await checkOut(repository, card.id, card.workspace, 'HEAD');
  await commitWork(repository, card);
  return true;
}

/** Commits these files as they are in `source`. */
async function putBack(
  repository: Repository,
  card: WorktreeTask,
  files: BranchFile[],
  source: string,
  verb: string,
): Promise<void> {
  const tree = treeAt(repository, card.workspace);
  const differing = new Set(await tree.git.list('diff-tree', '-r', '-z', '--name-only', source, 'HEAD'));
  const paths = pathsOf(files).filter((path) => differing.has(path));
  if (paths.length === 0) return;
  const message = `${verb} ${files.length === 1 ? files[0]?.path : `${files.length} files`}`;
  await rewriting(tree, async () => {
    for (const group of inGroups(paths))
      await tree.git.must(
        'restore',
        `--source=${source}`,
        '--staged',
        '--worktree',
        '--',
        ...group.map(literally),
      );
    await tree.git.must(...signedAs('troupe'), 'commit', '--quiet', '--allow-empty', '--message', message);
  });
}

/** A file that an heir has changed since is its own work, and stays in its own list. */
async function swap(
  host: WorkspacesContext,
  { repository, card, heirs }: Branch,
  files: BranchFile[],
  [from, to]: [string, string],
  verb: string,
): Promise<void> {
  // The heirs come first, so that an undo which was cut short is still there to be asked for again.
  for (const heir of heirs) {
    if (!(await settle(repository, heir))) continue;
    await putBack(repository, heir, await alike(repository.git, files, from, branchOf(heir.id)), to, verb);
    await recordBranch(host, repository, heir);
  }
  await putBack(repository, card, files, to, verb);
  await recordBranch(host, repository, card);
}

export async function undoOnBranch(
  host: WorkspacesContext,
  branch: Branch,
  { paths }: UndoOptions,
): Promise<UndoResult> {
  const { repository, card, name } = branch;
  const work =
    (await settle(repository, card)) && (await workOf(repository, card, targetOfTask(host.board, card)));
  const all = work ? await filesBetween(repository.git, work) : [];
  const unknown = paths?.find((path) => !pathsOf(all).includes(path));
  if (unknown !== undefined && all.length > 0) throw notChanged(branch, unknown);
  if (!work || all.length === 0)
    throw new Refusal(`${name.en} has no changes to undo.`, `${name.zh}没有可撤销的改动。`);
  const files = all.filter((file) => !paths || pathsOf([file]).some((path) => paths.includes(path)));
  if (files.length === 0) return { undone: [], conflicts: [] };
  const {
    base,
    tips: [head = ''],
  } = work;
  addBranchUndo(host.board, card.id, { base, head, files });
  await swap(host, branch, files, [head, base], 'Undo');
  return { undone: pathsOf(files), conflicts: [] };
}

export async function redoOnBranch(
  host: WorkspacesContext,
  branch: Branch,
  { force, skipConflicts }: RedoOptions,
): Promise<RedoResult> {
  const { repository, card, name } = branch;
  const undo = branchUndosOf(host.board, card.id).at(-1);
  if (!undo || !(await settle(repository, card)))
    throw new Refusal(`${name.en} has no undo to take back.`, `${name.zh}没有可重做的撤销。`);
  const unedited = await Promise.all(
    [undo.base, undo.head].map((commit) => alike(repository.git, undo.files, commit, branchOf(card.id))),
  );
  const safe = new Set(force ? undo.files : unedited.flat());
  const edited = undo.files.filter((file) => !safe.has(file));
  const conflicts = edited.map(({ path }) => ({ path, reason: 'edited' as const }));
  if (edited.length > 0 && !skipConflicts) return { redone: [], conflicts };
  await swap(host, branch, [...safe], [undo.base, undo.head], 'Redo');
  narrowBranchUndo(host.board, undo.id, edited);
  return { redone: pathsOf([...safe]), conflicts };
}
