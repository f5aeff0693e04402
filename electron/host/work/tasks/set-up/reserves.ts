// While a project on this computer is in use, one worktree is set up ahead of time, so that its next task waits for none.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathWithin } from '#host/base/files/paths.ts';
import { newId } from '#host/base/utils/ids.ts';
import { withLock } from '#host/base/utils/lock.ts';
import {
  dropReserve,
  listReserves,
  releasePort,
  type Reserve,
  saveReserve,
} from '#host/state/changes/worktrees.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { localMachine } from '#host/workspaces/folders/machine.ts';
import { addWorktree, deleteWorktree } from '#host/workspaces/git/checkout.ts';
import { writeNote } from '#host/workspaces/git/tree.ts';
import { lendGit, openRepository, takeGitBack, treeAt } from '#host/workspaces/git/worktree.ts';
import { policyOf, reserveFolder } from '#host/workspaces/leases/reserve.ts';
import { inWorktree } from '#host/workspaces/leases/worktree-lease.ts';
import { removeTemp } from '#host/workspaces/sandbox/caches.ts';
import { confine } from '#host/workspaces/sandbox/confine.ts';
import { inProject } from '#host/workspaces/targets/project-target.ts';
import { type AgentBackend, filesAt } from '#host/workspaces/targets/target.ts';
import type { Project } from '#shared/project.ts';
import { inBackground } from './background.ts';
import { prepareWorktree } from './prepare.ts';

/** A reserve that no task has taken for this long is removed. */
const IDLE_MS = 60 * 60_000;
/** The run that has just been set up takes its first steps undisturbed. */
const HEAD_START_MS = 1500;

async function removeReserve(host: WorkContext, reserve: Reserve): Promise<void> {
  const { name } = reserve;
  const folder = reserveFolder(host.home, name);
  saveReserve(host.board, { ...reserve, policy: null });
  // The repository itself may be gone.
  const repository = await openRepository(localMachine(host.home, name), reserve.repository).catch(() => {});
  if (repository) await withLock(repository.path, () => deleteWorktree(treeAt(repository, folder)));
  await Promise.all([rm(folder, { recursive: true, force: true }), removeTemp(host.home, name)]);
  releasePort(host.board, name);
  dropReserve(host.board, name);
}

/** Whether it is ready. */
async function fillReserve(
  host: WorkContext,
  { name, repository: root }: Reserve,
  project: Project,
  backend: AgentBackend,
  signal: AbortSignal,
): Promise<boolean> {
  const repository = await openRepository(localMachine(host.home, name), root);
  const folder = reserveFolder(host.home, name);
  const start = project.branch ? `refs/heads/${project.branch}` : 'HEAD';
  await withLock(root, () => addWorktree(repository, folder, ['--detach'], start));
  await writeNote(treeAt(repository, folder), 'reserve', true);
  const place = await inWorktree(host, root, folder, pathWithin(root, project.path) || null);
  const target = await confine(host, inProject({ ...backend, ...place, work: name }, project), async () => ({
    work: name,
    inputs: [],
    loan: await withLock(root, () => lendGit(repository, name, folder)),
  }));
  const { failure, warning } = await prepareWorktree(host, { repository, project, target, signal });
  await withLock(root, () => takeGitBack(repository, name, folder));
  await removeTemp(host.home, name);
  return !failure && !warning && !signal.aborted;
}

const jobOf = (project: string): string => `reserve of ${project}`;

/** For a project whose task has just been set up on this backend. */
export function keepReserve(
  host: WorkContext,
  project: Project | undefined,
  { profile, settings }: AgentBackend,
): void {
  const backend = { profile, settings };
  const { setup, repository } = project ?? {};
  if (!project || !setup || !repository || filesAt(backend) !== 'here') return;
  const policy = policyOf(host, backend);
  inBackground(host, jobOf(project.name), async (signal) => {
    await sleep(HEAD_START_MS, undefined, { signal });
    const others = listReserves(host.board).filter((it) => it.project === project.name);
    if (others.some((it) => it.policy === policy)) return;
    for (const other of others) await removeReserve(host, other);
    const name = newId('w', () => false);
    const reserve = { name, project: project.name, repository, policy: null, createdAt: Date.now() };
    saveReserve(host.board, reserve);
    // The next task meets the same failure, and tells the person.
    const isReady = await fillReserve(host, reserve, project, backend, signal).catch(host.fault);
    if (isReady) saveReserve(host.board, { ...reserve, policy, createdAt: Date.now() });
    else await removeReserve(host, reserve);
    host.resume();
  });
}

/** Removes those that are idle, that a crash left unfinished, or whose project has gone. Returns when it is due again. */
export function tidyReserves(host: WorkContext): number {
  let due = Infinity;
  for (const reserve of listReserves(host.board)) {
    const isWanted =
      reserve.policy && findProject(host.board, reserve.project)?.repository === reserve.repository;
    const until = reserve.createdAt + IDLE_MS;
    if (isWanted && until > Date.now()) due = Math.min(due, until);
    else inBackground(host, jobOf(reserve.project), () => removeReserve(host, reserve));
  }
  return due;
}
