import { isFinished } from '#shared/board.ts';
import { ownCard } from '../dispatch/card-tools.ts';
import { waitFor } from '../lead/park.ts';
import { awaitedBy, isStuck } from '../lead/waits.ts';
import type { ToolGate } from '../runs/gates.ts';
import { findGoal, planOf } from './records.ts';

/** A goal is not closed while its plan can still move. A lead that tries to has its call taken as kanban_wait. */
export const planFirst: ToolGate = (context, name) => {
  const { host, run } = context;
  const { board } = host;
  const { card } = run.owner;
  if (name !== 'kanban_complete' || card?.role !== 'work' || run.closing || !findGoal(board, card.task))
    return undefined;
  const isMoving = planOf(board, card.task).some(
    (task) =>
      !isFinished(task) &&
      !isStuck(board, task) &&
      (task.status !== 'todo' || awaitedBy(board, task.id).length > 0),
  );
  if (!isMoving) return undefined;
  const { text } = host.db.transaction(() => waitFor(context, ownCard(context), []));
  return { text: `The goal stays open, because its tasks have not ended. ${text}` };
};
