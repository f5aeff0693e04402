// Cards as clients see them.
import { eachPage } from '#host/base/utils/slices.ts';
import { verdictsOfEach } from '#host/state/board/checks.ts';
import { tasksWithIds } from '#host/state/board/lists.ts';
import { mergeStatesOfEach } from '#host/state/board/merges.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { childrenOf, commentsOf, eventsOf, parentsOfEach, readTask } from '#host/state/board/tasks.ts';
import { gapsOfEach } from '#host/state/changes/changes.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { Task, TaskDetail } from '#shared/board.ts';
import { isAlarming } from '#shared/workspace.ts';
import { readWaitReasons } from './dispatch/wait-reasons.ts';

export function tasksOf(host: WorkContext, cards: TaskRow[]): Task[] {
  const reasons = readWaitReasons(host);
  const ids = cards.map(({ id }) => id);
  const verdictOf = verdictsOfEach(host.board, ids);
  const gapsOf = gapsOfEach(host.board, ids);
  const mergeOf = mergeStatesOfEach(host.board, ids);
  const parentsOf = parentsOfEach(host.board, ids);
  return cards.map((card) => {
    const {
      workspaceFixed: _a,
      blockedReason: _b,
      failures: _c,
      retryAt: _d,
      idempotencyKey: _e,
      reviewRounds: _f,
      agent: _g,
      subfolder: _h,
      beganOn: _i,
      stage,
      ...task
    } = card;
    const reviewing = stage === 'review' && card.status !== 'archived';
    const isHandedIn = reviewing || card.completedAt !== null;
    return {
      ...task,
      reviewing,
      verdict: isHandedIn ? verdictOf(card.id) : null,
      partlyRecorded: isHandedIn && gapsOf(card.id).some(isAlarming),
      merge: mergeOf(card.id),
      parents: parentsOf(card.id),
      waiting: reasons.on(card),
    };
  });
}

/** Made in pages, and yet as things are at its end: a client takes a list for newer than every event before it. */
export async function listOf(host: WorkContext, readIds: () => string[]): Promise<Task[]> {
  const { drafts } = host.dispatch.news;
  const draft = new Map<string, Task>();
  function add(ids: string[]): void {
    for (const task of tasksOf(host, tasksWithIds(host.board, ids))) draft.set(task.id, task);
  }
  drafts.add(draft);
  try {
    await eachPage(readIds(), add);
  } finally {
    drafts.delete(draft);
  }
  const ids = readIds();
  add(ids.filter((id) => !draft.has(id)));
  return ids.map((id) => draft.get(id) as Task);
}

export const taskOf = (host: WorkContext, id: string): Task =>
  tasksOf(host, [readTask(host.board, id)])[0] as Task;

export function detailOf(host: WorkContext, id: string): TaskDetail {
  const { board } = host;
  const task = taskOf(host, id);
  return {
    task,
    parents: task.parents,
    children: childrenOf(board, id),
    comments: commentsOf(board, id),
    events: eventsOf(board, id),
    runs: runsOf(board, id),
  };
}

/** A handler that changes one card and answers with it. */
export const changingTask =
  <Params extends { id: string }>(change: (host: WorkContext, params: Params) => void) =>
  (host: WorkContext, params: Params): Task => {
    change(host, params);
    return taskOf(host, params.id);
  };
