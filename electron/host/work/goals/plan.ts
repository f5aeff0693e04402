// A goal's plan, from the lead's draft to its start.
import { isDrafted, markStarted, planOf } from '#host/state/board/goals.ts';
import { forgetRounds } from '#host/state/board/lineage.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { blockTask, unblockTask } from '#host/state/board/steer.ts';
import { watch } from '#host/state/board/waits.ts';
import type { Board } from '#host/state/databases/board.ts';
import { addItem, openPlanItems, rewordItem } from '#host/state/inbox/items.ts';
import type { WorkContext } from '#host/work/context.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';

const DRAFTED = {
  en: 'The plan is ready. Look it over, then start it.',
  zh: '计划已拟好。请过目，然后开始执行。',
};

const describePlan = (board: Board, id: string): string =>
  planOf(board, id)
    .map(({ title, assignee }, at) => `${at + 1}. ${title}${assignee ? ` (${assignee})` : ''}`)
    .join('\n');

/** Keeps each plan in the Inbox as the person has edited it. */
export function followPlans({ board }: WorkContext): void {
  for (const { id, task, message } of openPlanItems(board)) {
    const now = describePlan(board, task as string);
    if (now !== message) rewordItem(board, id, now);
  }
}

export function presentPlan(board: Board, id: string, lead: { profile: string; session: string }): void {
  const { profile, session } = lead;
  blockTask(board, id, profile, DRAFTED, { outcome: 'waiting' });
  addItem(board, {
    kind: 'plan',
    task: id,
    profile,
    session,
    message: describePlan(board, id),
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
