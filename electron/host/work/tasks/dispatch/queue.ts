// Which task runs next, and whether any ever will.
import { agentsWithReadyTasks, type AssignedTask, countOpenTasks, queueOf } from '#host/state/board/lists.ts';
import { hasMergeWork } from '#host/state/board/merges.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { isPaused } from '#host/state/databases/board.ts';
import { eventsDueAt, SETTLE_MS } from '#host/state/schedules/due.ts';
import { isAtWork } from '#host/state/schedules/firings.ts';
import { activeSchedules } from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { BoardState } from '#shared/api/board.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import type { WaitingKind } from '#shared/board.ts';
import { watchedPath } from '#shared/schedule.ts';
import { readWaitReasons, type WaitReasons } from './wait-reasons.ts';

/** Whether a reason for which all of an agent's tasks wait ends soon, with no help from a person. */
const PASSING: Record<WaitingKind, boolean> = {
  capacity: true,
  rate_limit: true,
  stopping: true,
  set_up: true,
  backoff: true,
  workspace: true,
  triage: false,
  draft: false,
  parents: false,
  unassigned: false,
  missing_profile: false,
  missing_project: false,
  merging: false,
  no_model: false,
  no_dispatcher: false,
  paused: false,
  budget: false,
  unreachable: false,
  out_of_reach: false,
  person: false,
};

function firstFree({ board }: WorkContext, reasons: WaitReasons, agent: string | null): AssignedTask[] {
  if (reasons.onAgent(agent)) return [];
  for (const card of queueOf(board, agent)) if (!reasons.on(card)) return [card];
  return [];
}

/** The highest priority; then the least busy agent, so that one agent's pile starves nobody; then the first in line. */
export function nextTask(host: WorkContext): AssignedTask | undefined {
  const reasons = readWaitReasons(host);
  const load = ({ agent }: TaskRow): number => reasons.runs.filter(({ profile }) => profile === agent).length;
  return agentsWithReadyTasks(host.board)
    .flatMap((agent) => firstFree(host, reasons, agent))
    .sort((a, b) => b.priority - a.priority || load(a) - load(b) || a.position - b.position)[0];
}

/** These end only through something else, which counts as moving by itself for as long as it is. */
const STRANDING: WaitingKind[] = ['out_of_reach', 'missing_project', 'workspace', 'merging'];

function isStranded({ board }: WorkContext, reasons: WaitReasons, agent: string | null): boolean {
  for (const card of queueOf(board, agent)) {
    const kind = reasons.on(card)?.kind;
    if (!kind || !STRANDING.includes(kind)) return false;
  }
  return true;
}

function isAboutToFire({ board, dispatch }: WorkContext, schedule: ScheduleSettings): boolean {
  const now = Date.now();
  if ((schedule.nextAt ?? Infinity) <= now || eventsDueAt(board, schedule, now) <= now + SETTLE_MS)
    return true;
  if (!watchedPath(schedule.schedule) || isAtWork(board, schedule.id)) return false;
  const watch = dispatch.watches.get(schedule.id);
  return !watch || watch.isLooking || watch.lookAt === 0;
}

export function isMoving(host: WorkContext, reasons: WaitReasons): boolean {
  if (!host.dispatch.active) return false;
  return (
    reasons.runs.length > 0 ||
    host.merges.jobs.size > 0 ||
    hasMergeWork(host.board) ||
    activeSchedules(host.board).some((schedule) => isAboutToFire(host, schedule)) ||
    agentsWithReadyTasks(host.board).some((agent) => {
      const reason = reasons.onAgent(agent);
      return (!reason || PASSING[reason.kind]) && !isStranded(host, reasons, agent);
    })
  );
}

export const boardState = (host: WorkContext): BoardState => ({
  paused: isPaused(host.board),
  moving: isMoving(host, readWaitReasons(host)),
  open: countOpenTasks(host.board),
});
