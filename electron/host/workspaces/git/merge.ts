// Brings a task's branch into the branch that its repository is on.
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { Refusal } from '#shared/refusal.ts';
import { gitAt, nestedIn, requireHarmless } from './git.ts';
import {
  branchOf,
  commitWork,
  conflictsIn,
  GIT_FOLDERS,
  hasBranch,
  isMerging,
  type Repository,
  signedAs,
} from './worktree.ts';

/** In any language, git indents the files that it will not overwrite with a tab. */
function inTheWay(refusal: Refusal, path: string): Refusal {
  const files = refusal.message.match(/(?<=^\t).+/gm)?.join(', ');
  if (!files) return refusal;
  return new Refusal(
    `Nothing was merged, since ${path} has uncommitted work in: ${files}. Commit it or move it, then merge again.`,
    `未做任何合并，因为 ${path} 中这些文件有未提交的内容：${files}。请先提交或移走，再重新合并。`,
  );
}

/** A merge into a folder with uncommitted work runs `git status` in each repository that is nested there. */
async function requireHarmlessNested(machine: Machine, path: string): Promise<void> {
  for (const name of machine.home ? await nestedIn(gitAt(machine, ['-C', path])) : []) {
    const git = gitAt(machine, ['-C', `${path}/${name}`, '--git-dir=.git']);
    const folders = await git.ask('rev-parse', ...GIT_FOLDERS);
    if (folders === null) continue;
    await requireHarmless(machine, git, `${path}/${name}`, folders.split('\n'));
    await requireHarmlessNested(machine, `${path}/${name}`);
  }
}

/** Returns the branch that it went into. At a conflict the repository is left as it was. */
export async function mergeWork(repository: Repository, card: TaskRow): Promise<string> {
  const { git, path } = repository;
  const branch = branchOf(card.id);
  const into = await git.ask('symbolic-ref', '--short', 'HEAD');
  if (into === null || (await isMerging(git)) || (await conflictsIn(git))) {
    throw new Refusal(
      `${path} is on no branch, or in the middle of a merge. Finish that first.`,
      `${path} 当前不在任何分支上，或正在合并。请先处理完。`,
    );
  }
  await commitWork(repository, card);
  if (!(await hasBranch(repository, card.id))) {
    throw new Refusal(`${path} has no branch ${branch} to merge.`, `${path} 中没有可合并的分支 ${branch}。`);
  }
  await requireHarmlessNested(repository.machine, path);
  const author = (await git.ask('var', 'GIT_COMMITTER_IDENT')) === null ? signedAs('troupe') : [];
  try {
    await git.must(
      ...author,
      'merge',
      '--no-overwrite-ignore',
      '--no-autostash',
      '-m',
      `Merge ${card.title}`,
      branch,
    );
    return into;
  } catch (error) {
    if (!(await isMerging(git))) throw inTheWay(error as Refusal, path);
    const files = await conflictsIn(git);
    await git.must('merge', '--abort');
    if (!files) throw error;
    throw new Refusal(
      `${branch} conflicts with ${into} in: ${files}. Nothing was merged. Reopen the task and ask its agent to merge ${into}, or merge by hand.`,
      `${branch} 与 ${into} 在这些文件中冲突：${files}。未做任何合并。请重新打开任务让智能体合并 ${into}，或手动合并。`,
    );
  }
}
