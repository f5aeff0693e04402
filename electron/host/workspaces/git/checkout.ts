// Making and removing a task's worktree. A crash at any step leaves nothing that could be taken for the task's work.
import { basename, dirname } from 'node:path';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { Refusal } from '#shared/refusal.ts';
import { treeOfFiles } from './diff.ts';
import { requireSameScriptsOn } from './git.ts';
import { isAncestor } from './merged.ts';
import { strandedIn } from './objections.ts';
import { dropNote, isHalfMade, noteName, rewriting, type Tree } from './tree.ts';
import {
  branchOf,
  commitWork,
  conflictsIn,
  hasBranch,
  isMerging,
  openTree,
  type Repository,
  signedAs,
  takeGitBack,
  treeAt,
} from './worktree.ts';

/** Where git believes the worktree to be. After a move to another home, that is not where it is made. */
async function knownFolder({ git }: Repository, name: string): Promise<string | undefined> {
  const folders = (await git.ask('worktree', 'list', '--porcelain'))?.match(/(?<=^worktree ).+/gm);
  return folders?.find((folder) => folder.endsWith(`/${name}`));
}

const checkedOutElsewhere = (task: string, folder: string): Refusal =>
  new Refusal(
    `${branchOf(task)} is still checked out in ${folder}. Commit what you need there, and delete that folder.`,
    `${branchOf(task)} 仍检出在 ${folder}。请先在那里提交需要的内容，再删除该文件夹。`,
  );

/** `what` are the options of `git worktree add`, and `at` its branch or commit. */
export async function addWorktree(
  repository: Repository,
  folder: string,
  what: string[],
  at: string,
): Promise<void> {
  const { git, machine, state } = treeAt(repository, folder);
  await repository.git.must('worktree', 'add', '--quiet', '--no-checkout', '--lock', ...what, folder, at);
  await git.must('reset', '--quiet', '--hard');
  await machine.remove(`${state}/locked`);
}

/**
 * With whatever it holds. The folder leaves its place in one step, so that none is ever found half deleted. Not
 * `git worktree prune`, which would forget the person's own worktrees too.
 */
export async function deleteWorktree({ machine, folder, state }: Tree): Promise<void> {
  // A path in an imported task could be anybody's.
  if (dirname(folder) !== dirname(await machine.ownFolder())) return;
  const going = `${folder}.deleted`;
  await machine.remove(going);
  if (await machine.hasFolder(folder)) await machine.rename(folder, going);
  await machine.remove(state, going);
}

/** A worktree that was made ahead of time is on no branch, at an older commit, and its set-up had a loan of git. */
async function adopt(tree: Tree, kept: string[], task: string, start: string): Promise<void> {
  const left = kept.filter((name) => name.startsWith('lent') || name.endsWith('.lock'));
  await tree.machine.remove(...left.map((name) => `${tree.state}/${name}`));
  await tree.git.must('checkout', '--quiet', '--force', '--no-track', '-B', branchOf(task), start);
  await dropNote(tree, 'reserve');
}

/** Checks out the task's branch, which is made at `start` if it is not there. */
export async function checkOut(
  repository: Repository,
  task: string,
  folder: string,
  start: string,
): Promise<void> {
  const tree = treeAt(repository, folder);
  const { machine, state } = tree;
  const [kept, files] = await Promise.all([machine.namesIn(state), machine.namesIn(folder)]);
  if (kept.length > 0 && isHalfMade(kept)) await deleteWorktree(tree);
  else if (kept.length > 0) {
    if (files.length > 0)
      return kept.includes(noteName('reserve')) ? adopt(tree, kept, task, start) : undefined;
    const known = (await knownFolder(repository, basename(folder))) ?? folder;
    if ((await machine.namesIn(known)).length > 0) throw checkedOutElsewhere(task, known);
    await deleteWorktree(tree);
  }
  if (!(await hasBranch(repository, task)))
    return addWorktree(repository, folder, ['--no-track', '-b', branchOf(task)], start);
  await requireSameScriptsOn(repository, branchOf(task));
  await addWorktree(repository, folder, [], branchOf(task));
}

/** It may be the person's, and the run that is about to start can destroy it without asking. */
async function keepUncommitted(tree: Tree): Promise<void> {
  const { ask, must } = tree.git;
  const [files, committed] = await Promise.all([treeOfFiles(tree), ask('rev-parse', 'HEAD^{tree}')]);
  if (files === committed) return;
  const commit = await must(...signedAs('troupe'), 'commit-tree', '-m', 'Uncommitted before a run', files);
  await must(...signedAs('troupe'), 'update-ref', '--create-reflog', 'refs/worktree/before-run', commit);
}

/**
 * Makes the task's worktree hold its parents' results, also those of a parent that was reopened and has finished
 * again. With no parents it starts from `target`. Work that the merge queue has sent back gets `target` merged in.
 * Returns what its agent has to be told.
 */
export async function ensureWorktree(
  repository: Repository,
  card: TaskRow & { workspace: string },
  parents: TaskRow[],
  target: string,
  isReturned = false,
): Promise<string | undefined> {
  const head = await repository.git.must('rev-parse', '--verify', `${target}^{commit}`);
  const isNew = !(await hasBranch(repository, card.id));
  const bases = new Set<string>();
  for (const parent of card.stage === 'work' ? parents : []) {
    // An ancestor may have been reopened, and its half-done work must not be committed.
    if (parent.completedAt !== null) await commitWork(repository, parent);
    if (await hasBranch(repository, parent.id)) bases.add(branchOf(parent.id));
    // A clean-up deletes a branch only once it is merged.
    else if (isNew) bases.add(head);
  }
  if (isReturned && card.stage === 'work') bases.add(target);
  const all = [...bases];
  if (isNew) await requireSameScriptsOn(repository, all[0] ?? head, head);
  await checkOut(repository, card.id, card.workspace, all[0] ?? head);
  await takeGitBack(repository, card.id, card.workspace);

  const tree = treeAt(repository, card.workspace);
  // Nothing runs there now, so this is left from a git that was killed.
  await tree.machine.remove(`${tree.state}/index.lock`);
  if (!isNew && (await openTree(repository, card))) await keepUncommitted(tree);
  if (all.length === 0 || (await isMerging(tree.git))) return undefined;
  for (const [index, base] of all.entries()) {
    if (await isAncestor(tree.git, base, 'HEAD')) continue;
    await requireSameScriptsOn(repository, base, head);
    await commitWork(repository, card);
    const merge = [...signedAs('troupe'), 'merge', '--ff', '--no-edit', base];
    if ((await rewriting(tree, () => tree.git.ask(...merge))) !== null) continue;
    const later = all.slice(index + 1).join(', ');
    return `Merging ${base} into your branch stopped at a conflict in: ${(await conflictsIn(tree.git)).join(', ')}. Resolve it first.${later && ` Then merge ${later}.`}`;
  }
  return undefined;
}

const onlyCopy = (folder: string, paths: string[]): Refusal =>
  new Refusal(
    `${folder} has the only copy of the work in a nested repository: ${paths.join(', ')}. Move that out or delete it, then try again.`,
    `${folder} 中的嵌套仓库里有仅此一份的成果：${paths.join(', ')}。请先移走或删除，再重试。`,
  );

/** The branch stays, with all the work on it, unless `target` has all of it. */
export async function removeWorktree(
  repository: Repository,
  card: TaskRow & { workspace: string },
  target: string,
): Promise<void> {
  const { git } = repository;
  await takeGitBack(repository, card.id, card.workspace);
  const tree = await openTree(repository, card);
  const stranded = tree ? await strandedIn(tree) : [];
  if (stranded.length > 0)
    throw onlyCopy(
      card.workspace,
      stranded.map(({ path }) => path),
    );
  await commitWork(repository, card);
  await deleteWorktree(treeAt(repository, card.workspace));
  if (await isAncestor(git, branchOf(card.id), target))
    await git.ask('branch', '--delete', '--force', branchOf(card.id));
}
