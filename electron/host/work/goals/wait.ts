// How a task waits for the tasks that it has made.
import type { TaskClaim } from '#host/runs/run.ts';
import type { CallContext } from '#host/runs/tool.ts';
import { dependsOn } from '#host/state/board/edit.ts';
import { findGoal, planOf } from '#host/state/board/goals.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { awaitedBy, isStuck, watch } from '#host/state/board/waits.ts';
import { wasDelivered } from '#host/state/sessions/queue.ts';
import type { WorkContext } from '#host/work/context.ts';
import { isFinished } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import { newsOf } from './briefing.ts';
import { presentPlan } from './plan.ts';

function refuseDependant(own: string, { id }: TaskRow): never {
  throw new Refusal(
    id === own
      ? 'A task cannot wait for itself.'
      : `${id} depends on your own task, so neither could ever go on. Finish yours, and it will start.`,
    `${id} 依赖于你自己的任务，等待它会造成死锁。`,
  );
}

/** Parks a run's card behind others, unless there is news of them already. A goal waits for its whole plan. */
export function waitFor(
  { host: { board }, run }: CallContext<WorkContext>,
  own: string,
  ids: string[],
): ToolResult {
  const { conversation } = run;
  const goal = findGoal(board, own);
  const plan = goal ? planOf(board, own) : [];
  if (goal && !goal.started && plan.some(({ status }) => status === 'triage')) {
    presentPlan(board, own, conversation);
    return { text: 'The plan has gone to the person, who may change it before it starts.' };
  }

  const cards = [...ids.map((id) => readTask(board, id)), ...plan];
  const open = cards.filter((card) => !isFinished(card));
  for (const card of open) if (dependsOn(board, card.id, own)) refuseDependant(own, card);
  const isNewlyStuck = (card: TaskRow): boolean =>
    isStuck(board, card) && newsOf(board, card).some(({ key }) => !wasDelivered(conversation, key));
  const parks = open.length > 0 && !cards.some(isNewlyStuck);
  watch(board, own, cards, parks);
  if (!parks) return { text: open.length > 0 ? 'Not parked: one is stuck.' : 'Not parked: all have ended.' };

  moveTask(board, own, 'wait', { actor: conversation.profile, run: { outcome: 'waiting' } });
  return { text: 'Parked. The next message says what became of them.' };
}

/** A goal is not closed while its plan can still move. A lead that tries to has its call taken as kanban_wait. */
export function planFirst(
  context: CallContext<WorkContext>,
  { task: goal, role }: TaskClaim,
): ToolResult | undefined {
  const { board } = context.host;
  if (role !== 'work' || context.run.closing || !findGoal(board, goal)) return undefined;
  const isMoving = planOf(board, goal).some(
    (task) =>
      !isFinished(task) &&
      !isStuck(board, task) &&
      (task.status !== 'todo' || awaitedBy(board, task.id).length > 0),
  );
  if (!isMoving) return undefined;
  const { text } = board.db.transaction(() => waitFor(context, goal, []));
  return { text: `The goal stays open, because its tasks have not ended. ${text}` };
}
