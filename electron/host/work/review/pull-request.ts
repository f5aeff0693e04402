// Offers a worktree task's branch on the site that hosts its repository.
import { maskSecrets, secretMasker } from '#host/agents/masking/mask.ts';
import { withLock } from '#host/base/utils/lock.ts';
import { lastPushed, noteLink, notePushed, pullRequestOf } from '#host/state/board/pull-requests.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { receiptOf } from '#host/work/tasks/receipt.ts';
import { taskOf } from '#host/work/tasks/views.ts';
import { hasWorktree, inRepositoryOf } from '#host/workspaces/changes/branch.ts';
import { machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { compareLink, openRequest } from '#host/workspaces/git/forge.ts';
import { pushBranch, remoteFor, unpublishedLines } from '#host/workspaces/git/push.ts';
import { asPerson } from '#host/workspaces/git/sign-in.ts';
import { branchOf, commitWork, openRepository, type Repository } from '#host/workspaces/git/worktree.ts';
import { workspaceBackendOf } from '#host/workspaces/targets/target.ts';
import type { Task } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Pushed } from '#shared/review.ts';
import { shortened, squeezed } from '#shared/text.ts';
import type { PullRequest } from '#shared/workspace.ts';
import { pullRequestBody } from './pull-request-body.ts';

const LONGEST_TITLE = 250;

/** The repository of a task whose work can be offered. */
function repositoryOf({ id, repository, reviewing, completedAt, merge }: Task): string {
  if (repository === null) {
    throw new Refusal(
      `Task ${id} has no branch. Only a worktree task can have a pull request.`,
      `任务 ${id} 没有分支。只有 worktree 任务才能创建拉取请求。`,
    );
  }
  if (!reviewing && completedAt === null) {
    throw new Refusal(
      `Task ${id} has not handed in its work yet. Open the pull request once it has.`,
      `任务 ${id} 还没有提交成果。请等它提交后再创建拉取请求。`,
    );
  }
  if (merge?.state === 'merged') {
    throw new Refusal(
      `Task ${id} has been merged into ${merge.into} already. Push that branch instead.`,
      `任务 ${id} 已合并到 ${merge.into}。请改为推送该分支。`,
    );
  }
  return repository;
}

async function headOf({ git, path }: Repository, branch: string): Promise<string> {
  const head = await git.ask('rev-parse', '--verify', '--quiet', `refs/heads/${branch}`);
  if (head) return head;
  throw new Refusal(`${path} has no branch ${branch} to push.`, `${path} 中没有可推送的分支 ${branch}。`);
}

async function targetOf({ board }: WorkContext, task: Task, { git, path }: Repository): Promise<string> {
  const into =
    task.merge?.into ??
    findProject(board, task.project)?.branch ??
    (await git.ask('symbolic-ref', '--short', 'HEAD'));
  if (into) return into;
  throw new Refusal(
    `${path} is on no branch. Check out the one that the pull request is for.`,
    `${path} 当前不在任何分支上。请先检出拉取请求的目标分支。`,
  );
}

function requireNoSecret({ profiles }: WorkContext, text: string): void {
  const known = new Set(text.match(/\[secret:[^\]]+]/g));
  const masked = maskSecrets(profiles, text);
  if (masked === text) return;
  const mask = masked.match(/\[secret:[^\]]+]/g)?.find((it) => !known.has(it)) ?? '';
  throw new Refusal(
    `Nothing was pushed, since one of the branch’s commits holds a secret ${mask}. Ask the agent to rewrite its commits without it.`,
    `未推送任何内容，因为该分支的某个提交中含有密钥 ${mask}。请让智能体改写提交，将其去掉。`,
  );
}

async function offer(host: WorkContext, task: Task, repository: Repository): Promise<Pushed> {
  const { board } = host;
  const { id } = task;
  const mask = secretMasker(host.profiles);
  const branch = branchOf(id);
  const head = await headOf(repository, branch);
  const into = await targetOf(host, task, repository);
  const remote = await remoteFor(repository, into);
  requireNoSecret(host, await unpublishedLines(repository, remote, head));
  await pushBranch(repository, remote, { branch, head, pushedBefore: lastPushed(board, id) });
  notePushed(board, id, head);

  const { site } = remote;
  const title = shortened(squeezed(mask(task.title)), LONGEST_TITLE);
  const body = pullRequestBody(mask(task.summary ?? ''), mask(receiptOf(host, id)));
  const { url, problem = null } = site
    ? await openRequest(repository.machine, site, { branch, into, title, body })
    : {};
  const earlier = pullRequestOf(board, id);
  const unopened: PullRequest = { url: site ? compareLink(site, { branch, into }) : null, opened: false };
  const link = url ? { url, opened: true } : earlier?.opened ? earlier : unopened;
  noteLink(board, id, link);
  return { ...link, branch, remote: remote.name, problem: mask(problem) };
}

export const openPullRequest = (host: WorkContext, id: string): Promise<Pushed> =>
  withLock(`pull request ${id}`, async () => {
    const task = taskOf(host, id);
    const path = repositoryOf(task);
    const card = readTask(host.board, id);
    // The person's own edits in the worktree are in the diff, and would be in a merge.
    if (hasWorktree(card) && card.status !== 'running')
      await inRepositoryOf(host, card, (repository) => commitWork(repository, card));
    const machine = machineOf(host, workspaceBackendOf(host, card), id);
    return onMachine(machine, async () => offer(host, task, await openRepository(asPerson(machine), path)));
  });
