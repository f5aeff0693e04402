// A time that was worked out while the computer's clock was ahead would be waited for long after the clock is put right.
import { dropRetriesAfter } from '#host/state/board/lists.ts';
import type { Board } from '#host/state/databases/board.ts';
import { rewindDigest } from '#host/state/inbox/digest.ts';
import { outcomesAt } from '#host/state/schedules/firings.ts';
import { activeSchedules, saveSchedule } from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import { LONGEST_RETRY_MS } from '#host/work/tasks/outcomes.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { isPinned, nextAfter, pinnedAt } from './timing.ts';

/** A smaller step is only the clock being kept in time. */
const LEAST_STEP_MS = 1000;

/** The wall clock less the time that this process has run, as last seen. It changes only by sleep or by being set. */
const offsets = new WeakMap<WorkContext, number>();

/** The schedule as it should be now, if that is not how it is stored. */
function retimed(board: Board, schedule: ScheduleSettings, now: number): ScheduleSettings | undefined {
  const { id, nextAt, createdAt } = schedule;
  if (nextAt !== null && createdAt > now + LEAST_STEP_MS && isPinned(schedule)) {
    const pinned = pinnedAt(now + nextAt - createdAt);
    return { ...schedule, schedule: pinned, nextAt: Date.parse(pinned), createdAt: now };
  }
  let next = nextAfter(schedule, now);
  while (next !== null && outcomesAt(board, id, next).includes('fired')) next = nextAfter(schedule, next);
  return next !== null && next < (nextAt ?? Infinity) ? { ...schedule, nextAt: next } : undefined;
}

/** Brings such times back, when a host begins to work the board and whenever the clock has gone back since. */
export function followClock(host: WorkContext): number {
  const { board } = host;
  const now = Date.now();
  const [before, offset] = [offsets.get(host), now - performance.now()];
  if (before === undefined || before - offset > LEAST_STEP_MS) {
    board.db.transaction(() => {
      for (const schedule of activeSchedules(board)) {
        try {
          const changed = retimed(board, schedule, now);
          if (changed) saveSchedule(board, changed);
        } catch (error) {
          host.fault(error);
        }
      }
      dropRetriesAfter(board, now + LONGEST_RETRY_MS);
      rewindDigest(board, now);
    });
    for (const cooldown of host.dispatch.cooldowns.values()) cooldown.until -= (before ?? offset) - offset;
  }
  offsets.set(host, offset);
  return Infinity;
}
