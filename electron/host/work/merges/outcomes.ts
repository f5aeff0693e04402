// How a task leaves a batch: merged, reverted, held in the queue, or sent back.
import { withLock } from '#host/base/utils/lock.ts';
import { findMerge, FOR_GOOD, type Landing, type MergeRow, saveMerge } from '#host/state/board/merges.ts';
import { reopenTask } from '#host/state/board/steer.ts';
import { eventsOf, readTask } from '#host/state/board/tasks.ts';
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import type { BriefPart, WorkContext } from '#host/work/context.ts';
import { mendCheckout } from '#host/workspaces/git/landing.ts';
import { commitOf, isAncestor } from '#host/workspaces/git/merged.ts';
import { branchOf, openTree, type Repository } from '#host/workspaces/git/worktree.ts';
import type { MergeProblem } from '#shared/merge.ts';
import { paragraphs } from '#shared/text.ts';

const SETTLED = { reverting: false, problem: null, heldUntil: null, landing: null } as const;

/** Git takes reverted commits for merged ones, so the task's branch starts again after the revert, with its work. */
async function restartBranch(
  { board }: WorkContext,
  repository: Repository,
  { task, base, head }: Landing['parts'][number],
): Promise<string> {
  const card = readTask(board, task);
  const tip = await commitOf(repository.git, base, head, card.title);
  await withLock(repository.path, async () => {
    const tree = await openTree(repository, card);
    if (tree) await tree.git.must('reset', '--quiet', '--keep', tip);
    else await repository.git.must('branch', '--force', '--no-track', branchOf(task), tip);
  });
  return tip;
}

/** For once the target has moved. After a crash it is done again. */
export async function recordLanding(
  host: WorkContext,
  repository: Repository,
  { parts, to }: Landing,
): Promise<void> {
  const { board } = host;
  for (const part of parts) {
    const { task, base, head } = part;
    const row = findMerge(board, task);
    if (row?.landing?.to !== to) continue;
    const tip = row.reverting ? await restartBranch(host, repository, part) : part.tip;
    const actor = eventsOf(board, task).findLast(({ kind }) => kind === 'queued')?.actor ?? null;
    const outcome: Partial<MergeRow> = row.reverting
      ? { state: 'unmerged', range: { base: head, head: tip } }
      : { state: 'merged', range: { base, head } };
    board.db.transaction(() => {
      saveMerge(board, task, { ...SETTLED, ...outcome, tip, targetTip: to, since: Date.now(), returns: 0 });
      recordEvent(board, task, row.reverting ? 'reverted' : 'merged', actor, row.target);
    });
  }
}

/** Sees to the landings of these tasks that a crash may have cut short. */
export async function recoverLandings(
  host: WorkContext,
  repository: Repository,
  ids: string[],
): Promise<void> {
  const seen = new Set<string>();
  for (const id of ids) {
    const row = findMerge(host.board, id);
    if (!row?.landing || seen.has(row.landing.to)) continue;
    seen.add(row.landing.to);
    await withLock(repository.path, () => mendCheckout(repository, row.target));
    if (await isAncestor(repository.git, row.landing.to, `refs/heads/${row.target}`))
      await recordLanding(host, repository, row.landing);
  }
}

/** It stays in the queue, and is tried again at `until`, when the target moves, or when the person says so. */
export function hold(board: Board, task: string, problem: MergeProblem, until = FOR_GOOD): void {
  saveMerge(board, task, { state: 'queued', problem, heldUntil: until });
}

/** To its agent while it has tries left, and then to the person. A revert that fails leaves the work merged. */
export function giveBack({ board, profiles }: WorkContext, row: MergeRow, problem: MergeProblem): void {
  const { task, reverting, returns } = row;
  const { assignee } = readTask(board, task);
  board.db.transaction(() => {
    recordEvent(board, task, 'returned', null, problem.reason);
    saveMerge(board, task, {
      ...SETTLED,
      problem,
      state: reverting ? 'merged' : 'returned',
      since: Date.now(),
    });
    if (reverting || !assignee || !profiles.has(assignee) || returns >= profiles.team().kanban.check_limit)
      return;
    saveMerge(board, task, { returns: returns + 1 });
    reopenTask(board, task, null);
  });
}

/** What the agent and the reviewer of returned work are told. */
export function returnParts(board: Board, task: string): BriefPart[] {
  const row = findMerge(board, task);
  if (row?.state !== 'returned' || !row.problem) return [];
  const { target, problem, since } = row;
  const order =
    readTask(board, task).stage === 'review'
      ? `Its agent has mended that. Check that the result keeps both this task's work and what ${target} has gained.`
      : `Troupe has begun to merge ${target} into your branch, so your workspace holds both. Mend the cause, keep both your work and what ${target} has gained, and finish again. Troupe then merges it: do not change ${target} yourself.`;
  const text = paragraphs('## The merge queue sent this work back', problem.reason.en, problem.output, order);
  return [{ key: `returned:${since}`, essential: true, text: () => text }];
}
