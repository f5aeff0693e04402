import { findGoal } from '#host/state/board/goals.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { RunsContext } from './context.ts';
import { rootOf, type Run, type RunOwner } from './run.ts';

/** The name of the project of the task or chat that a run works for. */
export function projectOfRun(
  { board }: RunsContext,
  run: Pick<Run, 'owner' | 'conversation'>,
): string | null {
  const { owner, conversation } = run.owner.parent ? rootOf(run.owner.parent) : run;
  return owner.claim ? readTask(board, owner.claim.task).project : readValue(conversation, 'project');
}

export const leadsInProject = ({ board }: RunsContext, { claim }: RunOwner): boolean =>
  claim !== null && findGoal(board, claim.task) !== undefined && readTask(board, claim.task).project !== null;
