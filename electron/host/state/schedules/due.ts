// When a schedule next has something to do.
import type { Board } from '#host/state/databases/board.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { WEBHOOK } from '#shared/schedule.ts';
import { backlogOf } from './events.ts';
import { firingsOf, isAtWork } from './firings.ts';
import { failureOf } from './schedules.ts';

/** A burst is over when nothing has come for this long. */
export const SETTLE_MS = 2000;
/** A burst that goes on is cut after this long. */
export const LONGEST_BURST_MS = 30_000;
const AFTER_FAILURE_MS = 5 * 60_000;

/** For its waiting events. Infinity when there are none, or they wait for a firing to end. */
export function eventsDueAt(board: Board, { id, schedule }: ScheduleSettings, now: number): number {
  const backlog = backlogOf(board, id);
  if (!backlog || isAtWork(board, id)) return Infinity;
  const [last] = failureOf(board, id) ? firingsOf(board, id, 1) : [];
  // A time that is still to come was stored while the clock was ahead.
  if (last?.outcome === 'failed' && last.dueAt <= now) return last.dueAt + AFTER_FAILURE_MS;
  if (schedule !== WEBHOOK || backlog.last > now) return now;
  return Math.min(backlog.last + SETTLE_MS, backlog.first + LONGEST_BURST_MS);
}

export const dueAtOf = (board: Board, schedule: ScheduleSettings, now: number): number =>
  Math.min(schedule.nextAt ?? Infinity, eventsDueAt(board, schedule, now));
