// A run's use of its task's worktree. Git knows what has changed there, so nothing is watched and no version is kept.
import { basename, posix } from 'node:path';
import { withLock } from '#host/base/utils/lock.ts';
import { mergeStateOf } from '#host/state/board/merges.ts';
import { parentsOf, readTask, type TaskRow, updateTask } from '#host/state/board/tasks.ts';
import { noteTaskOf } from '#host/state/changes/worktrees.ts';
import type { Board } from '#host/state/databases/board.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { targetOfTask } from '#host/workspaces/changes/branch.ts';
import type { Recorder } from '#host/workspaces/changes/recorder.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { ensureWorktree } from '#host/workspaces/git/checkout.ts';
import { branchesIn } from '#host/workspaces/git/merged.ts';
import { openRepository, placeInRepository, type Repository } from '#host/workspaces/git/worktree.ts';
import type { AgentBackend, BackendTarget } from '#host/workspaces/targets/target.ts';
import { worktreeEnv } from './environment.ts';
import { takeReserve } from './reserve.ts';

export const idleRecorder = (): Recorder => ({
  ready: Promise.resolve(),
  hasBackground: () => false,
  begin: async () => {},
  end() {},
  during: (work) => work(),
  collect: async () => {},
  unrestorable: () => [],
  close: async () => {},
});

/** The nearest tasks above a card that worked in the same repository. */
const basesOf = (board: Board, id: string, repository: string): TaskRow[] =>
  parentsOf(board, id)
    .map((parent) => readTask(board, parent))
    .flatMap((parent) =>
      parent.repository === repository ? [parent] : basesOf(board, parent.id, repository),
    );

/** The part of a target that puts its commands in a worktree, in the same subfolder as was chosen in the repository. */
export async function inWorktree(
  host: WorkspacesContext,
  repository: string,
  workspace: string,
  subfolder: string | null,
): Promise<Pick<BackendTarget, 'workspace' | 'folder' | 'env'>> {
  const env = await worktreeEnv(host, workspace, subfolder ? posix.join(repository, subfolder) : repository);
  return { workspace, env, ...(subfolder && { folder: posix.join(workspace, subfolder) }) };
}

/** A path on another machine is not looked at until its task first runs. */
async function withRootFound(
  { board }: WorkspacesContext,
  machine: Machine,
  card: TaskRow,
): Promise<TaskRow> {
  if (!machine.remote || card.workspace !== null) return card;
  const { root, subfolder } = await placeInRepository(
    machine.run,
    await machine.resolve(card.repository as string),
  );
  if (subfolder) updateTask(board, card.id, { repository: root, subfolder });
  return readTask(board, card.id);
}

/**
 * Work that began on one branch would take that one's commits along into another. With no project, a merge that the
 * person asks for goes where they are.
 */
async function withBranchNoted(
  board: Board,
  { git }: Repository,
  card: TaskRow,
  bases: TaskRow[],
): Promise<TaskRow> {
  if (card.project === null && card.mergeMode !== 'auto') return card;
  const { tips, current } = await branchesIn(git);
  const names = [
    card.beganOn,
    findProject(board, card.project)?.branch,
    ...bases.map((it) => it.beganOn),
    current,
  ];
  const beganOn = names.find((name) => name && tips.has(name)) ?? null;
  if (beganOn !== card.beganOn) updateTask(board, card.id, { beganOn });
  return { ...card, beganOn };
}

export async function enterWorktree(
  host: WorkspacesContext,
  machine: Machine,
  backend: AgentBackend | null,
  given: TaskRow,
): Promise<
  Pick<BackendTarget, 'workspace' | 'folder' | 'env'> & { repository: Repository; warning?: string }
> {
  const { board } = host;
  const placed = await withRootFound(host, machine, given);
  const repository = await openRepository(machine, placed.repository as string);
  const bases = basesOf(board, placed.id, placed.repository as string);
  const card = await withBranchNoted(board, repository, placed, bases);
  const own = await machine.ownFolder();
  // An earlier try may have begun on a folder of its own, and on its branch there.
  const reserve =
    card.workspace === null && !(await machine.hasFolder(own)) && takeReserve(host, card, backend);
  const workspace = card.workspace ?? (reserve || own);
  const isReturned = mergeStateOf(board, card.id)?.state === 'returned';
  const warning = await withLock(repository.path, () =>
    ensureWorktree(repository, { ...card, workspace }, bases, targetOfTask(board, card), isReturned),
  );
  if (card.workspace === null) updateTask(board, card.id, { workspace });
  const place = await inWorktree(host, repository.path, workspace, card.subfolder);
  noteTaskOf(board, basename(workspace), card.id);
  return { ...place, repository, warning };
}
