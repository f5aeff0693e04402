// Ending a task by hand, which for a goal or a draft concerns the rest of the plan.
import type { Board } from '#host/state/databases/board.ts';
import { isFinished } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { linkTasks, unlinkTasks } from './edit.ts';
import { findGoal, madeUnder, planOf } from './goals.ts';
import { moveTask } from './moves.ts';
import { childrenOf, parentsOf, readTask } from './tasks.ts';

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

/** The person's archiving: it cancels an open goal, and takes a draft out of its plan. */
export function archiveTask(board: Board, id: string): void {
  const card = readTask(board, id);
  if (findGoal(board, id) && !isFinished(card)) cancelGoal(board, id);
  else if (card.status === 'triage' && card.creator) dropFromPlan(board, card.creator, id);
  else moveTask(board, id, 'archive', { actor: PERSON });
}

/** A goal that was marked done would leave its tasks running, with no lead to hear of them. */
export function requireNothingOpenUnder(board: Board, id: string): void {
  const open = findGoal(board, id) ? madeUnder(board, id).filter((card) => !isFinished(card)).length : 0;
  if (open === 0) return;
  const { title } = readTask(board, id);
  throw new Refusal(
    `The goal “${title}” still has ${open} open ${open === 1 ? 'task' : 'tasks'}. Finish or archive what is open, or cancel the goal.`,
    `目标“${title}”还有 ${open} 个任务未完成。请先完成或归档它们，或者取消这个目标。`,
  );
}
