// A task's own git branch and worktree.
import { basename } from 'node:path';
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Git, gitAt, options, requireHarmless, requireSameScripts } from './git.ts';
import { type Checkout, isLent, lend, lentFolder, passOn, takeBack, takeIn } from './loan.ts';
import { stageAll } from './stage.ts';
import { finishRewrite, isHalfMade, type Tree } from './tree.ts';

export const signedAs = (name: string): string[] =>
  options([`user.name=${name}`, `user.email=${name}@troupe.invalid`, 'commit.gpgSign=false']);

export const branchOf = (task: string): string => `troupe/${task}`;

export interface Repository {
  machine: Machine;
  path: string;
  /** The `.git` folder, which holds every worktree's state. */
  store: string;
  git: Git;
}

export const notRepository = (path: string): Refusal =>
  new Refusal(
    `${path} is not a git repository with a commit, or git is not installed. Commit something there, or use the folder as it is.`,
    `${path} 不是已有提交的 git 仓库，或者没有安装 git。请先提交一次，或直接使用该文件夹。`,
  );

/** The top of the repository that `path` lies in, and the way down from there, which is null for the top itself. */
export async function placeInRepository(
  run: Machine['run'],
  path: string,
): Promise<{ root: string; subfolder: string | null }> {
  const git = gitAt({ run }, ['-C', path]);
  const facts = await git.ask('rev-parse', '--show-toplevel', '--show-prefix', '--verify', 'HEAD');
  if (facts === null) throw notRepository(path);
  const [root = '', prefix = ''] = facts.split('\n');
  return { root, subfolder: prefix.slice(0, -1) || null };
}

export const GIT_FOLDERS = ['--path-format=absolute', '--git-common-dir', '--git-dir'];

export async function openRepository(machine: Machine, written: string): Promise<Repository> {
  const path = await machine.resolve(written);
  const git = gitAt(machine, ['-C', path]);
  const facts = await git.ask('rev-parse', ...GIT_FOLDERS, '--verify', 'HEAD');
  if (facts === null) throw notRepository(path);
  const [store = '', own = ''] = facts.split('\n');
  await requireHarmless(machine, git, path, [store, own]);
  return { machine, path, git, store };
}

/** Git is not led there by the worktree's `.git` file, which its agent can point anywhere. */
export function treeAt({ machine, store }: Repository, folder: string): Tree {
  const state = `${store}/worktrees/${basename(folder)}`;
  const place = ['-C', folder, `--git-dir=${state}`, `--work-tree=${folder}`];
  return { machine, folder, state, place, git: gitAt(machine, place) };
}

export function checkoutOf(repository: Repository, task: string, folder: string): Checkout {
  const { machine, store } = repository;
  const { state, git } = treeAt(repository, folder);
  const lentGit = gitAt(machine, [`--git-dir=${lentFolder(state)}`]);
  return {
    folder,
    store,
    state,
    ref: `refs/heads/${branchOf(task)}`,
    git,
    check: () => Promise.all([git, lentGit].map((it) => requireHarmless(machine, it, folder, [state]))),
    lentGit,
  };
}

/** For a sandboxed run, which cannot write in the repository. */
export async function lendGit(
  repository: Repository,
  task: string,
  folder: string,
): Promise<{ lent: string; store: string }> {
  return { lent: await lend(checkoutOf(repository, task, folder)), store: repository.store };
}

/** Once no sandbox is left in the worktree. It does nothing if none was there. */
export async function takeGitBack(repository: Repository, task: string, folder: string): Promise<void> {
  const { machine, state } = treeAt(repository, folder);
  if (!machine.remote && (await machine.hasFolder(state)))
    await takeBack(checkoutOf(repository, task, folder));
}

export const tipOf = ({ git }: Repository, task: string): Promise<string | null> =>
  git.ask('rev-parse', '--verify', '--quiet', `refs/heads/${branchOf(task)}`);

export const hasBranch = async (repository: Repository, task: string): Promise<boolean> =>
  (await tipOf(repository, task)) !== null;

export const isMerging = async ({ ask }: Git): Promise<boolean> =>
  (await ask('rev-parse', '--verify', '--quiet', 'MERGE_HEAD')) !== null;

export const conflictsIn = ({ list }: Git): Promise<string[]> =>
  list('diff', '--name-only', '-z', '--ignore-submodules=dirty', '--diff-filter=U');

export const isInSandbox = (repository: Repository, task: string, folder: string): boolean =>
  !repository.machine.remote && isLent(checkoutOf(repository, task, folder));

/**
 * The task's worktree, once it is safe to run git on its files and it has the commits that were made in a sandbox.
 * Nothing if it has none, or only part of one, whose missing files must not be taken for deletions.
 */
export async function openTree(
  repository: Repository,
  { id, workspace }: TaskRow,
): Promise<Tree | undefined> {
  if (workspace === null) return undefined;
  const tree = treeAt(repository, workspace);
  const { machine, git, state } = tree;
  const [kept, files] = await Promise.all([machine.namesIn(state), machine.namesIn(workspace)]);
  if (files.length === 0 || isHalfMade(kept)) return undefined;
  await requireHarmless(machine, git, workspace, [state]);
  if (!machine.remote) await requireSameScripts(git, workspace, repository.path);
  await finishRewrite(tree, kept);
  if (isInSandbox(repository, id, workspace)) await takeIn(checkoutOf(repository, id, workspace));
  return tree;
}

/** Puts all that is in the worktree on the task's branch, and on no other that its agent has checked out. */
export async function commitWork(repository: Repository, card: TaskRow): Promise<void> {
  const tree = await openTree(repository, card);
  if (!tree) return;
  const { git, folder } = tree;
  const checkout = checkoutOf(repository, card.id, folder);
  if ((await git.ask('symbolic-ref', '--quiet', 'HEAD')) !== checkout.ref) {
    // An orphan branch has no commit to move to.
    await git.ask('update-ref', checkout.ref, 'HEAD');
    await git.must('symbolic-ref', 'HEAD', checkout.ref);
  }
  await stageAll(tree);
  const isChanged = (await git.ask('diff', '--cached', '--quiet', '--ignore-submodules=dirty')) === null;
  if (isChanged || (await isMerging(git)))
    await git.must(...signedAs(card.assignee ?? 'troupe'), 'commit', '--quiet', '--message', card.title);
  if (isInSandbox(repository, card.id, folder)) await passOn(checkout);
}
