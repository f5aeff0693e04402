// The changes of a worktree task, asked of git on the machine that has its repository.
import { withLock } from '#host/base/utils/lock.ts';
import { findMerge, mergedInto, mergeStateOf } from '#host/state/board/merges.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import {
  branchDiffOf,
  type BranchFile,
  branchFilesOf,
  storeBranchDiff,
} from '#host/state/changes/branches.ts';
import { clearGap } from '#host/state/changes/changes.ts';
import type { Board } from '#host/state/databases/board.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { maskCopies } from '#host/workspaces/git/copy-ignored.ts';
import { contentOfSide, filesBetween, workOf } from '#host/workspaces/git/diff.ts';
import { openRepository, type Repository } from '#host/workspaces/git/worktree.ts';
import { filesAt, workspaceBackendOf } from '#host/workspaces/targets/target.ts';
import type { FileDiff } from '#shared/workspace.ts';
import { diffOf, patchBetween, type Subject } from './diff.ts';

export type WorktreeTask = TaskRow & { repository: string; workspace: string };

export const hasWorktree = (card: TaskRow): card is WorktreeTask =>
  card.repository !== null && card.workspace !== null;

/** What a task's branch starts from and is compared with. */
export function targetOfTask(board: Board, { id, project, beganOn }: TaskRow): string {
  const branch = mergeStateOf(board, id)?.into ?? findProject(board, project)?.branch ?? beganOn;
  return branch ? `refs/heads/${branch}` : 'HEAD';
}

/** Does `work` while Troupe does nothing else in the task's repository. */
export const inRepositoryOf = <T>(
  host: WorkspacesContext,
  card: WorktreeTask,
  work: (repository: Repository) => Promise<T>,
): Promise<T> =>
  onMachine(machineOf(host, workspaceBackendOf(host, card), card.id), async (machine) => {
    const repository = await openRepository(machine, card.repository);
    return withLock(repository.path, () => work(repository));
  });

/** Stores what the task's merge would bring. Finished work that the target has all of keeps the diff that it had. */
export async function recordBranch(
  { board, profiles }: WorkspacesContext,
  repository: Repository,
  card: TaskRow,
): Promise<void> {
  const work = await workOf(repository, card, targetOfTask(board, card));
  if (!work) return;
  if (work.tree) await maskCopies(profiles, work.tree);
  const files = await filesBetween(repository.git, work);
  if (files.length === 0 && card.completedAt !== null && work.tips.includes(work.base)) return;
  storeBranchDiff(board, card.id, { ...work, files });
  clearGap(board, card.id, 'unreachable');
}

/**
 * The target moves, and the person may edit a worktree. A merged task has what its merge brought. If git cannot
 * be asked, its last answer stands.
 */
export async function refreshBranch(host: WorkspacesContext, card: TaskRow): Promise<void> {
  if (!hasWorktree(card)) return;
  const backend = workspaceBackendOf(host, card);
  // A mere look must not start a cloud sandbox, which costs money.
  if (filesAt(backend) === 'remote' && backend?.settings.backend !== 'ssh') return;
  const { board } = host;
  const merged = mergedInto(board, card.id) ? findMerge(board, card.id)?.range : undefined;
  const stored = branchDiffOf(board, card.id);
  if (merged === null || (merged && merged.base === stored?.base && merged.head === stored.head)) return;
  await inRepositoryOf(host, card, async (repository) =>
    merged
      ? storeBranchDiff(board, card.id, { ...merged, files: await filesBetween(repository.git, merged) })
      : recordBranch(host, repository, card),
  ).catch(() => {});
}

/** For any task, as its changes were last listed. */
export async function diffOfTask(
  host: WorkspacesContext,
  card: TaskRow,
  subject: Subject,
  path: string,
): Promise<FileDiff> {
  const listed = (): BranchFile | undefined =>
    branchFilesOf(host.board, card.id)?.find((it) => it.path === path || it.from === path);
  if (!listed()) await refreshBranch(host, card);
  const file = listed();
  if (!file || !hasWorktree(card)) return diffOf(host, subject, path);
  const [old, current] = await inRepositoryOf(host, card, ({ git }) =>
    Promise.all([contentOfSide(git, file.before), contentOfSide(git, file.after)]),
  );
  if (typeof old === 'string') return { kind: old };
  if (typeof current === 'string') return { kind: current };
  return patchBetween(file.before && (file.from ?? file.path), file.after && file.path, old, current);
}
