// One trial: a worktree of Troupe's own at some commit, in which the set-up and the checks run as a task's would.
import { basename } from 'node:path';
import { endScope, withBackend, withoutSandbox } from '#backends/index.ts';
import { withLock } from '#host/base/utils/lock.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { releasePort } from '#host/state/changes/worktrees.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { runChecks } from '#host/work/tasks/checks/run-checks.ts';
import { prepareWorktree } from '#host/work/tasks/set-up/prepare.ts';
import { deleteWorktree } from '#host/workspaces/git/checkout.ts';
import type { Git } from '#host/workspaces/git/git.ts';
import { leftTrials, newTrialName, openTrial } from '#host/workspaces/git/merge.ts';
import { lendGit, type Repository, treeAt } from '#host/workspaces/git/worktree.ts';
import { mountsOf } from '#host/workspaces/leases/inputs.ts';
import { inWorktree } from '#host/workspaces/leases/worktree-lease.ts';
import { removeTemp } from '#host/workspaces/sandbox/caches.ts';
import { confine } from '#host/workspaces/sandbox/confine.ts';
import { inProject } from '#host/workspaces/targets/project-target.ts';
import { backendSpec, workingFolder } from '#host/workspaces/targets/target.ts';
import type { Check } from '#shared/workspace.ts';
import { backendOfWork, inRepository } from './places.ts';

export interface MergeCheck extends Pick<Check, 'command' | 'unsandboxed'> {
  /** The set-up and the project's must pass on the target at all times. A task's may need its work. `earlier` is a merged task's. */
  of: 'set-up' | 'project' | 'task' | 'earlier';
  /** The task that it came with. */
  card: TaskRow;
}

export type Failure = MergeCheck & Pick<Check, 'result'>;

export interface Trial {
  git: Git;
  /** Gives those that failed. `git` must not be used after this, since checks can write in its folder. */
  check(checks: MergeCheck[]): Promise<Failure[]>;
}

async function checkIn(
  host: WorkContext,
  card: TaskRow,
  repository: Repository,
  folder: string,
  checks: MergeCheck[],
): Promise<Failure[]> {
  if (checks.length === 0) return [];
  const { signal } = host.merges.stop;
  const work = basename(folder);
  const project = findProject(host.board, card.project);
  const place = {
    ...backendOfWork(host, card),
    ...(await inWorktree(host, repository.path, folder, card.subfolder)),
    work,
    mounts: mountsOf([repository.store], folder),
  };
  const target = await confine(host, inProject(place, project), async () => ({
    work,
    inputs: [],
    loan: await lendGit(repository, work, folder),
  }));
  const { failure } = await prepareWorktree(host, {
    repository,
    project,
    target,
    signal,
    scope: `${work}/set-up`,
  });
  if (failure)
    return [{ command: failure.command, result: failure.result, unsandboxed: false, of: 'set-up', card }];

  const spec = backendSpec(host.profiles, target, { scope: `${work}/checks` });
  const commands = checks.filter(({ of }) => of !== 'set-up');
  const failures = await withBackend(spec, (inside) =>
    withBackend(withoutSandbox(spec), async (outside) => {
      const backendFor = ({ unsandboxed }: MergeCheck): typeof inside => (unsandboxed ? outside : inside);
      const failed = await runChecks(host.profiles, backendFor, workingFolder(target), commands, { signal });
      await Promise.all([...new Set(commands.map(backendFor))].map((backend) => backend.endProcesses()));
      return failed;
    }),
  );
  // Checks that were stopped have not passed.
  signal.throwIfAborted();
  return failures;
}

async function discard(host: WorkContext, repository: Repository, folder: string): Promise<void> {
  await deleteWorktree(treeAt(repository, folder)).catch(host.fault);
  releasePort(host.board, basename(folder));
  await removeTemp(host.home, basename(folder));
}

/** `card` says where: on its backend, and under its policy. */
export function withTrial<T>(
  host: WorkContext,
  card: TaskRow,
  start: string,
  work: (trial: Trial) => Promise<T>,
): Promise<T> {
  host.merges.stop.signal.throwIfAborted();
  return inRepository(
    host,
    card,
    async (repository) => {
      const folder = await repository.machine.ownFolder();
      try {
        const git = await withLock(repository.path, () => openTrial(repository, folder, start));
        return await work({ git, check: (checks) => checkIn(host, card, repository, folder, checks) });
      } finally {
        await discard(host, repository, folder);
      }
    },
    newTrialName(host.home, card.repository as string),
  );
}

/** Takes away what the trials of a killed host have left. */
export async function sweepTrials(host: WorkContext, card: TaskRow, repository: Repository): Promise<void> {
  for (const folder of await leftTrials(host.home, card.repository as string, repository)) {
    await endScope(basename(folder));
    await discard(host, repository, folder);
  }
}
