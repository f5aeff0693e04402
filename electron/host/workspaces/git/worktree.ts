// A task's own git branch and worktree.
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { Refusal } from '#shared/refusal.ts';
import { addAll, type Git, gitAt, options, requireHarmless, requireSameScripts } from './git.ts';
import { type Checkout, isLent, lend, lentFolder, passOn, takeBack, takeIn } from './loan.ts';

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

/** The top of the repository that `path` lies in. */
export async function repositoryRoot(run: Machine['run'], path: string): Promise<string> {
  const facts = await gitAt({ run }, ['-C', path]).ask('rev-parse', '--show-toplevel', '--verify', 'HEAD');
  if (facts === null) throw notRepository(path);
  return facts.slice(0, facts.lastIndexOf('\n'));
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

const stateOf = ({ store }: Repository, task: string): string => `${store}/worktrees/${task}`;

/** Not through the worktree's `.git` file, which its agent can point anywhere. */
const gitIn = (repository: Repository, task: string, folder: string): Git =>
  gitAt(repository.machine, [
    '-C',
    folder,
    `--git-dir=${stateOf(repository, task)}`,
    `--work-tree=${folder}`,
  ]);

function checkoutOf(repository: Repository, task: string, folder: string): Checkout {
  const { machine, store } = repository;
  const state = stateOf(repository, task);
  const git = gitIn(repository, task, folder);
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
  if (!repository.machine.remote && (await repository.machine.hasFolder(stateOf(repository, task))))
    await takeBack(checkoutOf(repository, task, folder));
}

export const hasBranch = async ({ git }: Repository, task: string): Promise<boolean> =>
  (await git.ask('rev-parse', '--verify', '--quiet', `refs/heads/${branchOf(task)}`)) !== null;

const isCheckedOut = async (repository: Repository, { id, workspace }: TaskRow): Promise<boolean> =>
  workspace !== null &&
  (await repository.machine.hasFolder(stateOf(repository, id))) &&
  (await repository.machine.hasFolder(workspace));

export const isMerging = async ({ ask }: Git): Promise<boolean> =>
  (await ask('rev-parse', '--verify', '--quiet', 'MERGE_HEAD')) !== null;

export const conflictsIn = async ({ must }: Git): Promise<string> =>
  (await must('diff', '--name-only', '--ignore-submodules=dirty', '--diff-filter=U')).replaceAll('\n', ', ');

/** Puts all that is in the worktree on the task's branch. */
export async function commitWork(repository: Repository, card: TaskRow): Promise<void> {
  if (!(await isCheckedOut(repository, card))) return;
  const checkout = checkoutOf(repository, card.id, card.workspace as string);
  const { git, state, folder } = checkout;
  const isInSandbox = !repository.machine.remote && isLent(checkout);
  await requireHarmless(repository.machine, git, folder, [state]);
  if (!repository.machine.remote) await requireSameScripts(git, folder, repository.path);
  if (isInSandbox) await takeIn(checkout);
  await addAll(git);
  if ((await git.ask('diff', '--cached', '--quiet')) === null || (await isMerging(git))) {
    await git.must(...signedAs(card.assignee ?? 'troupe'), 'commit', '--quiet', '--message', card.title);
  }
  // The agent may have moved to a branch of its own.
  await git.must('update-ref', checkout.ref, 'HEAD');
  if (isInSandbox) await passOn(checkout);
}

/** Where git believes the task's worktree to be. After a move to another home, that is not where it is made. */
async function knownFolder({ git }: Repository, task: string): Promise<string | undefined> {
  const folders = (await git.must('worktree', 'list', '--porcelain')).match(/(?<=^worktree ).+/gm);
  return folders?.find((folder) => folder.endsWith(`/${task}`));
}

const checkedOutElsewhere = (task: string, folder: string): Refusal =>
  new Refusal(
    `${branchOf(task)} is still checked out in ${folder}. Commit what you need there, and delete that folder.`,
    `${branchOf(task)} 仍检出在 ${folder}。请先在那里提交需要的内容，再删除该文件夹。`,
  );

/** Checks out the task's branch, which is made at `start` if it is not there. */
async function checkOut(repository: Repository, task: string, folder: string, start: string): Promise<void> {
  const { git, machine } = repository;
  if (await machine.hasFolder(stateOf(repository, task))) {
    if ((await git.ask('rev-parse', '--resolve-git-dir', `${folder}/.git`)) !== null) return;
    await machine.run('rmdir', folder);
    const known = (await knownFolder(repository, task)) ?? folder;
    if (await machine.hasFolder(known)) throw checkedOutElsewhere(task, known);
    // Its folder is gone. Not `worktree prune`, which would forget the person's own worktrees too.
    await git.must('worktree', 'remove', '--force', known);
  }
  const what = (await hasBranch(repository, task))
    ? [folder, branchOf(task)]
    : ['--no-track', '-b', branchOf(task), folder, start];
  await git.must('worktree', 'add', '--quiet', ...what);
}

/**
 * Makes the task's worktree hold its parents' results, also those of a parent that was reopened and has finished
 * again. Returns what its agent has to be told.
 */
export async function ensureWorktree(
  repository: Repository,
  card: TaskRow,
  folder: string,
  parents: TaskRow[],
): Promise<string | undefined> {
  const head = await repository.git.must('rev-parse', 'HEAD');
  const isNew = !(await hasBranch(repository, card.id));
  const bases = new Set<string>();
  for (const parent of card.stage === 'work' ? parents : []) {
    // An ancestor may have been reopened, and its half-done work must not be committed.
    if (parent.completedAt !== null) await commitWork(repository, parent);
    if (await hasBranch(repository, parent.id)) bases.add(branchOf(parent.id));
    // A clean-up deletes a branch only once it is merged.
    else if (isNew) bases.add(head);
  }
  const all = [...bases];
  await checkOut(repository, card.id, folder, all[0] ?? head);
  await takeGitBack(repository, card.id, folder);

  const inner = gitIn(repository, card.id, folder);
  if (await isMerging(inner)) return undefined;
  for (const [index, base] of all.entries()) {
    if ((await inner.ask('merge-base', '--is-ancestor', base, 'HEAD')) !== null) continue;
    await commitWork(repository, card);
    if ((await inner.ask(...signedAs('troupe'), 'merge', '--ff', '--no-edit', base)) !== null) continue;
    const later = all.slice(index + 1).join(', ');
    return `Merging ${base} into your branch stopped at a conflict in: ${await conflictsIn(inner)}. Resolve it first.${later && ` Then merge ${later}.`}`;
  }
  return undefined;
}

/** The branch stays, with all the work on it, unless it has been merged. */
export async function removeWorktree(repository: Repository, card: TaskRow, folder: string): Promise<void> {
  await takeGitBack(repository, card.id, folder);
  await commitWork(repository, card);
  if (await repository.machine.hasFolder(stateOf(repository, card.id))) {
    await repository.git.must('worktree', 'remove', '--force', folder);
  }
  await repository.git.ask('branch', '--delete', branchOf(card.id));
}
