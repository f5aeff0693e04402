// When an agent's quota or credit is spent, its task goes on with its `fallback_agent`.
import { requireRuntime } from '#host/runs/runtime.ts';
import { listToolsets } from '#host/runs/tools/catalog.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { type RunRef, runsOf } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import type { WorkContext } from '#host/work/context.ts';
import { isOnSameMachine } from '#host/workspaces/leases/choose.ts';
import type { ModelFailure } from '#shared/model.ts';
import { activeCooldown } from './dispatch/cooldowns.ts';

/** Those who have handed this task on since it last failed or waited for a reset. Only such a handover has an error. */
function spentOn({ board }: WorkContext, task: string): string[] {
  const runs = runsOf(board, task);
  const since = runs.findLastIndex(({ outcome }) => outcome === 'failed' || outcome === 'rate_limited');
  return runs
    .slice(since + 1)
    .flatMap((run) => (run.outcome === 'reassigned' && run.error ? run.profile : []));
}

export const canLead = (host: WorkContext, agent: string): boolean =>
  listToolsets(host, agent).some(({ name, enabled }) => name === 'kanban' && enabled);

function canTakeOver(host: WorkContext, card: TaskRow, agent: string): boolean {
  // Nobody reviews their own work.
  if (card.stage === 'review' && agent === card.assignee) return false;
  try {
    return (
      !activeCooldown(host.dispatch.cooldowns, requireRuntime(host, agent).account) &&
      isOnSameMachine(host, card, agent) &&
      (!findGoal(host.board, card.id) || canLead(host, agent))
    );
  } catch {
    // It cannot run, and says why on its own page.
    return false;
  }
}

/** The first agent along the chain of fallbacks that can take the task, if the failure is a spent quota. */
export function successorOf(host: WorkContext, run: RunRef, failure: ModelFailure): string | undefined {
  if (failure.kind !== 'billing' && !('spent' in failure)) return undefined;
  const { profiles } = host;
  const [card, spent] = [readTask(host.board, run.task), spentOn(host, run.task)];
  // A set's iterator reaches what is added on the way, and each name once.
  const chain = new Set([run.profile]);
  for (const agent of chain) {
    if (!profiles.has(agent) || profiles.describe(agent).problem) break;
    if (agent !== run.profile && !spent.includes(agent) && canTakeOver(host, card, agent)) return agent;
    chain.add(profiles.settings(agent).fallback_agent ?? agent);
  }
  return undefined;
}

export function handOver(
  { board }: WorkContext,
  { task }: RunRef,
  to: string,
  { message }: ModelFailure,
): void {
  const reviews = readTask(board, task).stage === 'review';
  board.db.transaction(() => {
    moveTask(board, task, 'requeue', {
      actor: null,
      detail: { en: `${to} takes over. ${message.en}`, zh: `由 ${to} 接手。${message.zh}` },
      changes: reviews ? { reviewer: to } : { assignee: to },
      run: { outcome: 'reassigned', error: message },
    });
    if (!reviews) recordEvent(board, task, 'assigned', null, to);
  });
}
