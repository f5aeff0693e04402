// The only code that deletes a task's folders. It takes their paths from the task's id, never from its workspace.
import { lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { withLock } from '#host/base/utils/lock.ts';
import { allTasks } from '#host/state/board/lists.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { childrenOf, type TaskRow, updateTask } from '#host/state/board/tasks.ts';
import { dropChanges } from '#host/state/changes/changes.ts';
import { releasePort } from '#host/state/changes/worktrees.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import { hasWorktree, targetOfTask } from '#host/workspaces/changes/branch.ts';
import { sweepVersions } from '#host/workspaces/changes/prune.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { type Machine, machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { removeWorktree } from '#host/workspaces/git/checkout.ts';
import { openRepository } from '#host/workspaces/git/worktree.ts';
import { inputsFolder, TASK_AREAS, taskFolder } from '#host/workspaces/layout.ts';
import { removeTemp } from '#host/workspaces/sandbox/caches.ts';
import { backendOfRun, filesAt, isEphemeral, workspaceBackendOf } from '#host/workspaces/targets/target.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';

/** An unfinished child, or a task that works inside its folder. */
export function whoNeeds(
  { board, home }: WorkspacesContext,
  { id, repository, workspace }: TaskRow,
): TaskRow | undefined {
  const children = childrenOf(board, id);
  const folder = realPath((repository && workspace) ?? taskFolder(home, 'workspaces', id));
  return allTasks(board)
    .filter((other) => other.status !== 'archived' && other.id !== id)
    .find(
      (other) =>
        (other.status !== 'done' && children.includes(other.id)) ||
        [other.workspace, other.repository].some((path) => path && pathWithin(folder, path) !== null),
    );
}

function requireUnneeded(host: WorkspacesContext, card: TaskRow): void {
  const [{ id }, user] = [card, whoNeeds(host, card)];
  if (!user) return;
  throw new Refusal(
    `Task ${user.id} still needs the files of ${id}. Finish or archive it first.`,
    `任务 ${user.id} 还需要 ${id} 的文件。请先完成或归档它。`,
  );
}

async function removeCheckout(host: WorkspacesContext, machine: Machine, card: TaskRow): Promise<string[]> {
  if (!hasWorktree(card) || !(await machine.hasFolder(card.workspace))) return [];
  const repository = await openRepository(machine, card.repository);
  await withLock(repository.path, () => removeWorktree(repository, card, targetOfTask(host.board, card)));
  releasePort(host.board, basename(card.workspace));
  return [card.workspace];
}

async function removeCopies(machine: Machine): Promise<string[]> {
  const folder = await machine.ownFolder();
  const existed = await machine.hasFolder(folder);
  await machine.run('rm', '-rf', folder, inputsFolder(folder));
  return existed ? [folder] : [];
}

/** Returns the folders that it deleted. */
export async function cleanUp(host: WorkspacesContext, card: TaskRow): Promise<string[]> {
  const { board, db, home } = host;
  const { id } = card;
  requireUnneeded(host, card);
  const removed = await onMachine(machineOf(host, workspaceBackendOf(host, card), id), (it) =>
    removeCheckout(host, it, card),
  );
  const backends = runsOf(board, id).map((run) => backendOfRun(host, run));
  for (const backend of new Map(backends.map((it) => [JSON.stringify(it), it])).values()) {
    // Looking into an ephemeral sandbox would only start a new one.
    if (filesAt(backend) !== 'remote' || isEphemeral(backend)) continue;
    // A machine that has gone for good must not keep this one's disk full.
    removed.push(...((await onMachine(machineOf(host, backend, id), removeCopies).catch(host.fault)) ?? []));
  }
  await removeTemp(home, id);
  for (const path of TASK_AREAS.map((area) => taskFolder(home, area, id))) {
    // A link in its place is not Troupe's, and neither is what it leads to.
    if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
    await rm(path, { recursive: true });
    removed.push(path);
  }
  db.transaction(() => {
    if (dropChanges(board, id) + removed.length > 0) recordEvent(board, id, 'cleaned', PERSON);
    updateTask(board, id, {});
  });
  await sweepVersions(host);
  return removed;
}
