import type { Goal, GoalDetail, GoalPhase } from '#shared/goals.ts';
import { readCard } from '../board/cards.ts';
import { taskOf, tasksOf } from '../board/views.ts';
import type { Host } from '../host.ts';
import { roundsUsed } from '../lead/allowance.ts';
import { spendingOn } from '../usage/ledger.ts';
import { type GoalRecord, isDrafted, keptUnder, madeUnder, readGoal } from './records.ts';

function phaseOf({ board }: Host, { id, started }: GoalRecord, tasks: number): GoalPhase {
  const { status, completedAt } = readCard(board, id);
  if (completedAt !== null) return 'done';
  if (status === 'archived') return 'cancelled';
  if (isDrafted(board, id)) return 'drafted';
  return started && tasks > 0 ? 'working' : 'planning';
}

export function goalOf(host: Host, id: string): Goal {
  const goal = readGoal(host.board, id);
  const cards = keptUnder(host.board, id);
  return {
    id,
    phase: phaseOf(host, goal, cards.length),
    task: taskOf(host, id),
    folder: goal.folder,
    progress: { done: cards.filter(({ completedAt }) => completedAt !== null).length, total: cards.length },
    usage: spendingOn(host.db, [id, ...madeUnder(host.board, id).map((card) => card.id)]),
  };
}

export const detailOf = (host: Host, id: string): GoalDetail => ({
  ...goalOf(host, id),
  tasks: tasksOf(host, keptUnder(host.board, id)),
  rounds: {
    used: roundsUsed(host.board, { origin: id, id }),
    limit: host.profiles.team().kanban.max_rounds,
  },
});
