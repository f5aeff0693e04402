// A firing is a task on the board. It commits with the schedule's next time, so no crash can lose or repeat one.
import { createTask } from '#host/state/board/edit.ts';
import { reportInto } from '#host/state/board/lineage.ts';
import { findProject } from '#host/state/projects/projects.ts';
import {
  dueSchedules,
  nextFiringTimes,
  openTaskOf,
  recordFiring,
  saveSchedule,
} from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import { defaultWorkspace } from '#host/workspaces/leases/choose.ts';
import { placeInProject } from '#host/workspaces/leases/place.ts';
import type { Schedule } from '#shared/api/schedules.ts';
import { DEFAULT_BOARD } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { nextAfter } from './timing.ts';

/** A firing that is later than this was missed. */
const GRACE_MS = 5 * 60_000;
const AFTER_FAULT_MS = 60_000;
const MOST_COUNTED = 1000;

export function fire(host: WorkContext, schedule: Schedule, dueAt: number, count = 1): void {
  const { profile, name, prompt, session } = schedule;
  const project = findProject(host.board, schedule.project);
  const card = {
    ...(project
      ? placeInProject(project)
      : defaultWorkspace(host.profiles, host.profiles.has(profile) ? profile : null)),
    board: DEFAULT_BOARD,
    title: name,
    body: prompt,
    assignee: profile,
    creator: schedule.creator,
  };
  const task = createTask(host.board, card, session ? profile : PERSON);
  if (session) reportInto(host.board, task, session);
  recordFiring(host.board, schedule, { dueAt, outcome: 'fired', count, task });
}

/** The times from the schedule's next one up to now, and the first that is still to come. */
function catchUp(schedule: Schedule, now: number): { due: number[]; nextAt: number | null } {
  const due: number[] = [];
  let { nextAt } = schedule;
  while (nextAt !== null && nextAt <= now) {
    due.push(nextAt);
    nextAt = nextAfter(schedule, due.length < MOST_COUNTED ? nextAt : now);
  }
  return { due, nextAt };
}

function settle(host: WorkContext, schedule: Schedule, now: number): void {
  const { due, nextAt } = catchUp(schedule, now);
  const leaveOut = (outcome: 'missed' | 'overlapped', times: number[]): void => {
    const [dueAt] = times;
    if (dueAt) recordFiring(host.board, schedule, { dueAt, outcome, count: times.length, task: null });
  };
  const latest = due.at(-1) ?? now;
  saveSchedule(host.board, { ...schedule, nextAt });
  if (openTaskOf(host.board, schedule.id)) return leaveOut('overlapped', due);
  if (schedule.ifMissed === 'skip' && now - latest > GRACE_MS) return leaveOut('missed', due);
  leaveOut('missed', due.slice(0, -1));
  fire(host, schedule, latest);
}

/** Fires what is due, and returns when to look again. */
export function fireSchedules(host: WorkContext): number {
  const now = Date.now();
  for (const schedule of dueSchedules(host.board, now)) {
    try {
      host.db.transaction(() => settle(host, schedule, now));
    } catch (error) {
      host.fault(error);
    }
  }
  const times = nextFiringTimes(host.board);
  // One that is still due has failed.
  return Math.min(...times.map((time) => (time > now ? time : now + AFTER_FAULT_MS)));
}
