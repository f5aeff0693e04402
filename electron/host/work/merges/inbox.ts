// The Inbox's merge items follow from the queue's rows, so none outlives its cause.
import { findGoal } from '#host/state/board/goals.ts';
import { type MergeRow, mergesForPerson } from '#host/state/board/merges.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import { addItem, closeItem, openMergeItems, reviseItem } from '#host/state/inbox/items.ts';
import type { ItemDetails } from '#shared/inbox.ts';
import type { Phrase } from '#shared/refusal.ts';

function goalOver(board: Board, { creator }: TaskRow): TaskRow | undefined {
  if (creator === null) return undefined;
  const maker = readTask(board, creator);
  if (!findGoal(board, creator)) return goalOver(board, maker);
  return maker.status === 'archived' ? undefined : maker;
}

function wordsFor({ state, target, problem }: MergeRow, count: number): Phrase {
  if (problem && state === 'returned') {
    return {
      en: `${problem.reason.en} It goes back to its agent no more unless you say so.`,
      zh: `${problem.reason.zh}除非你要求，否则不会再退回给智能体。`,
    };
  }
  if (problem) return problem.reason;
  return count === 1
    ? { en: `The work is finished, and not yet in ${target}.`, zh: `工作已完成，尚未合并到 ${target}。` }
    : {
        en: `The work of ${count} tasks is finished, and not yet in ${target}.`,
        zh: `${count} 个任务的工作已完成，尚未合并到 ${target}。`,
      };
}

/** A goal's unmerged work is one item once the goal is done, and so is all that one cause holds in a repository. */
export function showInInbox(board: Board): void {
  const subjects = mergesForPerson(board).flatMap((row) => {
    const card = readTask(board, row.task);
    const step: ItemDetails['merge']['step'] =
      row.state === 'unmerged' || row.state === 'returned' ? row.state : 'held';
    const goal = step === 'unmerged' && !row.problem ? goalOver(board, card) : undefined;
    if (goal && goal.status !== 'done') return [];
    const on = goal ?? card;
    return { row, step, on, key: step === 'held' ? `${card.repository} ${row.problem?.reason.en}` : on.id };
  });
  const open = new Set(openMergeItems(board));
  for (const group of Map.groupBy(subjects, ({ key }) => key).values()) {
    const { row, step, on } = group[0] as (typeof group)[number];
    const phrase = wordsFor(row, group.length);
    const detail = { phrase, step, tasks: group.map((it) => it.row.task), output: row.problem?.output };
    const item = open.values().find(({ task, message }) => task === on.id && message === phrase.en);
    if (!item)
      addItem(board, {
        kind: 'merge',
        task: on.id,
        profile: on.assignee,
        session: null,
        message: phrase.en,
        detail,
      });
    else if (item.detail.tasks.join() !== detail.tasks.join()) reviseItem(board, item.id, detail);
    if (item) open.delete(item);
  }
  for (const { id } of open) closeItem(board, id, null);
}
