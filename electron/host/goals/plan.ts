// A goal's plan, from the lead's draft to its start.
import { isFinished } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Board } from '../board/board.ts';
import { childrenOf, parentsOf, readCard } from '../board/cards.ts';
import { linkCards, unlinkCards } from '../board/edit.ts';
import { moveCard } from '../board/moves.ts';
import { blockCard, unblockCard } from '../board/steer.ts';
import { addItem } from '../inbox/items.ts';
import { forgetRounds } from '../lead/allowance.ts';
import { watch } from '../lead/waits.ts';
import { isDrafted, madeUnder, planOf } from './records.ts';

const DRAFTED = {
  en: 'The plan is ready. Look it over, then start it.',
  zh: '计划已拟好。请过目，然后开始执行。',
};

export function presentPlan(board: Board, id: string, lead: { profile: string; session: string }): void {
  const { profile, session } = lead;
  const steps = planOf(board, id).map(({ title, assignee }, at) => `${at + 1}. ${title} (${assignee})`);
  blockCard(board, id, profile, DRAFTED, { outcome: 'waiting' });
  addItem(board, {
    kind: 'review',
    task: id,
    profile,
    session,
    message: steps.join('\n'),
    detail: { isPlan: true },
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
  board.db.run('UPDATE goals SET started = 1 WHERE task = ?', id);
  const plan = planOf(board, id);
  for (const draft of plan.filter(({ status }) => status === 'triage'))
    moveCard(board, draft.id, 'promote', { actor: PERSON });
  watch(board, id, plan, true);
  unblockCard(board, id, PERSON, {});
}

export function revisePlan(board: Board, id: string, note: string): void {
  for (const draft of planOf(board, id).filter(({ status }) => status === 'triage'))
    moveCard(board, draft.id, 'archive', { actor: PERSON });
  forgetRounds(board, id);
  unblockCard(board, id, PERSON, { note: `I have dropped that plan's tasks. Draft a new one.\n\n${note}` });
}

export function dropFromPlan(board: Board, id: string, task: string): void {
  if (!planOf(board, id).some((card) => card.id === task)) {
    throw new Refusal(`Task ${task} is not in the plan of ${id}.`, `任务 ${task} 不在 ${id} 的计划中。`);
  }
  for (const child of childrenOf(board, task)) {
    for (const parent of parentsOf(board, task)) linkCards(board, parent, child, PERSON);
    unlinkCards(board, task, child, PERSON);
  }
  moveCard(board, task, 'archive', { actor: PERSON });
}

export function cancelGoal(board: Board, id: string): void {
  // The goal first, or the end of its tasks would wake its lead.
  moveCard(board, id, 'archive', { actor: PERSON });
  for (const card of madeUnder(board, id))
    if (!isFinished(readCard(board, card.id))) moveCard(board, card.id, 'archive', { actor: PERSON });
}
