import type { Handlers } from '#host/base/handlers.ts';
import {
  findMerge,
  mergeStateOf,
  queueMerges,
  returnedParentOf,
  saveMerge,
} from '#host/state/board/merges.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import type { WorkContext } from '#host/work/context.ts';
import { taskOf } from '#host/work/tasks/views.ts';
import { branchOf } from '#host/workspaces/git/worktree.ts';
import type { mergeApi } from '#shared/api/merges.ts';
import type { MergeDetail } from '#shared/merge.ts';
import { PERSON } from '#shared/profile.ts';
import { type Phrase, Refusal, refusalOf } from '#shared/refusal.ts';
import { follow, followLocal, NO_BRANCH } from './follow.ts';
import { showInInbox } from './inbox.ts';
import { untilWorked } from './queue.ts';

const waitsFor = (title: string): Phrase => ({
  en: `It builds on “${title}”, which was sent back, and waits for that.`,
  zh: `它基于已被退回的“${title}”，正在等待该任务。`,
});

function detailOf(board: Board, id: string): MergeDetail {
  const merge = mergeStateOf(board, id);
  const stored = findMerge(board, id);
  const row = merge && stored;
  const parent = merge?.state === 'queued' && returnedParentOf(board, id);
  return {
    id,
    branch: branchOf(id),
    into: stored?.target ?? null,
    merge,
    isEmpty: stored?.state === 'empty' && stored.finishedAt === readTask(board, id).completedAt,
    reverting: row?.reverting ?? false,
    canRevert: row?.state === 'merged' && row.range !== null,
    problem: row?.problem ?? (parent ? { reason: waitsFor(readTask(board, parent).title) } : null),
  };
}

function requireMergeable(board: Board, id: string): void {
  const { repository, completedAt } = readTask(board, id);
  if (repository === null || completedAt === null) {
    throw new Refusal(
      `Task ${id} ${repository ? 'is not done yet' : 'has no branch'}. Only a finished worktree task can be merged.`,
      `只有已完成的 worktree 任务才能合并，任务 ${id} 不是。`,
    );
  }
  const row = findMerge(board, id);
  if (row?.state === 'empty' && row.tip === null)
    throw new Refusal(
      `${repository} has no branch ${branchOf(id)} to merge.`,
      `${repository} 中没有可合并的分支 ${branchOf(id)}。`,
    );
  if (row?.target !== NO_BRANCH) return;
  throw row.problem
    ? refusalOf(row.problem.reason)
    : new Refusal(
        `${repository} is on no branch. Check out the one to merge into.`,
        `${repository} 当前不在任何分支上。请先检出要合并到的分支。`,
      );
}

/** The person's yes. Either all are queued, or none. */
export function queueByPerson(board: Board, ids: string[]): void {
  for (const id of ids) requireMergeable(board, id);
  queueMerges(board, ids, PERSON);
}

export function discardWork(board: Board, id: string): void {
  const state = mergeStateOf(board, id)?.state;
  if (!state || state === 'merged')
    throw new Refusal(`Task ${id} has no unmerged work to discard.`, `任务 ${id} 没有可丢弃的未合并工作。`);
  const settled = { problem: null, heldUntil: null, reverting: false };
  // Giving up a revert leaves the work merged.
  if (findMerge(board, id)?.reverting) return saveMerge(board, id, { ...settled, state: 'merged' });
  saveMerge(board, id, { ...settled, state: 'discarded' });
  recordEvent(board, id, 'discarded', PERSON);
  if (readTask(board, id).status !== 'archived') moveTask(board, id, 'archive', { actor: PERSON });
}

function queueRevert(board: Board, id: string): void {
  const { merge, reverting, canRevert } = detailOf(board, id);
  if (reverting) return queueMerges(board, [id], PERSON);
  if (merge?.state !== 'merged')
    throw new Refusal(
      `Task ${id} is not merged, so there is nothing to revert.`,
      `任务 ${id} 尚未合并，无需还原。`,
    );
  if (!canRevert) {
    throw new Refusal(
      `Troupe did not see what task ${id} brought to ${merge.into}. Revert it there with git.`,
      `Troupe 不知道任务 ${id} 给 ${merge.into} 带来了哪些改动。请在那里用 git 还原。`,
    );
  }
  saveMerge(board, id, {
    state: 'queued',
    reverting: true,
    since: Date.now(),
    problem: null,
    heldUntil: null,
  });
  recordEvent(board, id, 'queued', PERSON, { en: 'To be reverted', zh: '等待还原' });
}

export const mergeHandlers: Handlers<typeof mergeApi, WorkContext> = {
  async 'merge.show'(host, { id }) {
    await follow(host, [id]);
    return detailOf(host.board, id);
  },
  async 'merge.queue'(host, { ids }) {
    await follow(host, ids);
    return () => {
      queueByPerson(host.board, ids);
      return ids.map((id) => taskOf(host, id));
    };
  },
  async 'merge.revert'(host, { id }) {
    await follow(host, [id]);
    return () => {
      queueRevert(host.board, id);
      return taskOf(host, id);
    };
  },
  async 'merge.discard'(host, { id }) {
    // This also waits for a target that is being moved.
    await follow(host, [id]);
    return () => {
      discardWork(host.board, id);
      return taskOf(host, id);
    };
  },
  async 'merge.wait'(host, { ids }) {
    await follow(host, ids);
    await untilWorked(host, ids);
    return ids.map((id) => detailOf(host.board, id));
  },
};

/** The requests whose answers say where work is. */
const SHOWS_STATE = new Set([
  'task.list',
  'task.show',
  'task.receipt',
  'task.undo',
  'task.undoChoices',
  'inbox.list',
]);

/** Brings the merge states that a request will show up to date with git. Nothing when there is no git to read. */
export function readGitFor(host: WorkContext, method: string, params: object): Promise<void> | undefined {
  if (!SHOWS_STATE.has(method)) return undefined;
  return followLocal(host, 'id' in params ? String(params.id) : undefined)?.then(() =>
    showInInbox(host.board),
  );
}
