// A goal's plan, from the lead's draft to its start.
import { linkTasks, unlinkTasks } from '#host/state/board/edit.ts';
import { isDrafted, madeUnder, markStarted, planOf } from '#host/state/board/goals.ts';
import { forgetRounds } from '#host/state/board/lineage.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { blockTask, unblockTask } from '#host/state/board/steer.ts';
import { childrenOf, parentsOf, readTask } from '#host/state/board/tasks.ts';
import { watch } from '#host/state/board/waits.ts';
import type { Board } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import { isFinished } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';

const DRAFTED = {
  en: 'The plan is ready. Look it over, then start it.',
  zh: '计划已拟好。请过目，然后开始执行。',
};

export function presentPlan(board: Board, id: string, lead: { profile: string; session: string }): void {
  const { profile, session } = lead;
  const steps = planOf(board, id).map(({ title, assignee }, at) => `${at + 1}. ${title} (${assignee})`);
  blockTask(board, id, profile, DRAFTED, { outcome: 'waiting' });
  addItem(board, {
    kind: 'plan',
    task: id,
    profile,
    session,
    message: steps.join('\n'),
    detail: {},
  });
}

export function requireDrafted(board: Board, id: string): void {
  if (isDrafted(board, id)) return;
  throw new Refusal(
    `Goal ${id} has no plan waiting to start. See where it stands under Goals, or run: troupe goals show ${id}`,
    `目标 ${id} 没有等待开始的计划。`,
  );
}

export function startPlan(board: Board, id: string): void {
  markStarted(board, id);
  const plan = planOf(board, id);
  for (const draft of plan.filter(({ status }) => status === 'triage'))
    moveTask(board, draft.id, 'promote', { actor: PERSON });
  watch(board, id, plan, true);
  unblockTask(board, id, PERSON, {});
}

export function revisePlan(board: Board, id: string, note: string): void {
  for (const draft of planOf(board, id).filter(({ status }) => status === 'triage'))
    moveTask(board, draft.id, 'archive', { actor: PERSON });
  forgetRounds(board, id);
  unblockTask(board, id, PERSON, { note: `I have dropped that plan's tasks. Draft a new one.\n\n${note}` });
}

export function dropFromPlan(board: Board, id: string, task: string): void {
  if (!planOf(board, id).some((card) => card.id === task)) {
    throw new Refusal(`Task ${task} is not in the plan of ${id}.`, `任务 ${task} 不在 ${id} 的计划中。`);
  }
  for (const child of childrenOf(board, task)) {
    for (const parent of parentsOf(board, task)) linkTasks(board, parent, child, PERSON);
    unlinkTasks(board, task, child, PERSON);
  }
  moveTask(board, task, 'archive', { actor: PERSON });
}

export function cancelGoal(board: Board, id: string): void {
  // The goal first, or the end of its tasks would wake its lead.
  moveTask(board, id, 'archive', { actor: PERSON });
  for (const card of madeUnder(board, id))
    if (!isFinished(readTask(board, card.id))) moveTask(board, card.id, 'archive', { actor: PERSON });
}
