import type { Goal, GoalDetail, GoalPhase } from '#shared/goals.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Spending } from '#shared/subagents.ts';
import { readCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { taskOf, tasksOf } from '../board/views.ts';
import type { Host } from '../host.ts';
import { roundsUsed } from '../lead/allowance.ts';
import { addSpending, spendingOf } from '../subagents/spending.ts';
import { type GoalRecord, isDrafted, keptUnder, madeUnder, readGoal } from './records.ts';

function phaseOf({ board }: Host, { id, started }: GoalRecord, tasks: number): GoalPhase {
  const { status, completedAt } = readCard(board, id);
  if (completedAt !== null) return 'done';
  if (status === 'archived') return 'cancelled';
  if (isDrafted(board, id)) return 'drafted';
  return started && tasks > 0 ? 'working' : 'planning';
}

function usageOf(host: Host, id: string): Spending {
  const runs = [id, ...madeUnder(host.board, id).map((card) => card.id)]
    .flatMap((task) => runsOf(host.board, task))
    .filter(({ profile }) => host.profiles.has(profile) && !host.released.has(profile));
  const sessions = new Map(runs.map(({ session, profile }) => [session, profile]));
  return addSpending(
    [...sessions].map(([session, profile]) => spendingOf({ ...host.sessions.of(profile), session })),
  );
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
    usage: usageOf(host, id),
  };
}

export const detailOf = (host: Host, id: string): GoalDetail => ({
  ...goalOf(host, id),
  tasks: tasksOf(host, keptUnder(host.board, id)),
  rounds: {
    used: roundsUsed(host.board, { origin: id, id }),
    limit: host.profiles.settings(DEFAULT_PROFILE).kanban.max_rounds,
  },
});
