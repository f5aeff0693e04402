// A firing is a task on the board. It commits with the schedule's next time and with the end of the events that it
// takes, so no crash can lose or repeat one.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { createTask } from '#host/state/board/edit.ts';
import { reportInto } from '#host/state/board/lineage.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { dueAtOf, eventsDueAt } from '#host/state/schedules/due.ts';
import { bodyOfEvent, dropEvents, eventsFor, type ScheduleEvent } from '#host/state/schedules/events.ts';
import { openTaskOf, recordFiring } from '#host/state/schedules/firings.ts';
import {
  activeSchedules,
  findSchedule,
  leaveSchedules,
  readSchedule,
  saveSchedule,
  withdrawFailure,
} from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import { wake } from '#host/work/tasks/dispatch/dispatcher.ts';
import { inBackground } from '#host/work/tasks/set-up/background.ts';
import { scheduleFolder, taskFolder } from '#host/workspaces/layout.ts';
import { placeInProject, type Placement, placeTask } from '#host/workspaces/leases/place.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { DEFAULT_BOARD } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { answerOf, Refusal } from '#shared/refusal.ts';
import { describeCause } from './brief.ts';
import { runCondition } from './condition.ts';
import { reportFailure } from './failure.ts';
import { nextAfter } from './timing.ts';

/** A firing that is later than this was missed. */
const GRACE_MS = 5 * 60_000;
const AFTER_FAULT_MS = 60_000;
const MOST_COUNTED = 1000;

/** Where a task would have a scratch folder of its own, every firing has the schedule's. */
export async function placeFirings(host: WorkContext, schedule: ScheduleSettings): Promise<Placement> {
  const { id, profile: assignee, workspace } = schedule;
  const project = findProject(host.board, schedule.project);
  // A project whose folder is away holds its task, which says so.
  if (project && !workspace) return placeInProject(project);
  const place = await placeTask(host, {
    assignee,
    workspace: workspace ?? undefined,
    project: project?.name,
  });
  if (place.workspaceKind !== 'scratch') return place;
  return { ...place, workspace: scheduleFolder(host.home, id), workspaceFixed: 1 };
}

function attachDeliveries({ board, home }: WorkContext, task: string, events: ScheduleEvent[]): void {
  const folder = taskFolder(home, 'attachments', task);
  for (const [index, { id, name }] of events.filter(({ kind }) => kind === 'delivery').entries()) {
    mkdirSync(folder, { recursive: true });
    const number = String(index + 1).padStart(3, '0');
    writeWholeSync(join(folder, `untrusted-webhook-${number}${name}`), bodyOfEvent(board, id));
  }
}

function addTask(host: WorkContext, schedule: ScheduleSettings, place: Placement): string {
  const { profile, name, prompt, session, creator, checks, reviewer, maxTokens, maxCost } = schedule;
  const card = { ...place, board: DEFAULT_BOARD, title: name, body: prompt, assignee: profile, creator };
  const terms = { checks, checkAuthor: PERSON, reviewer: reviewer ?? undefined, maxTokens, maxCost };
  const task = createTask(host.board, { ...card, ...terms }, session ? profile : PERSON);
  if (session) reportInto(host.board, task, session);
  return task;
}

/** Asks the condition, and gives the writes that follow from its answer, for the caller's transaction. */
async function prepare(
  host: WorkContext,
  schedule: ScheduleSettings,
  dueAt: number,
  signal: AbortSignal,
): Promise<() => void> {
  const { board } = host;
  const { id, condition } = schedule;
  const events = eventsFor(board, id);
  const answer = await answerOf(async () => {
    const place = await placeFirings(host, schedule);
    const output = condition
      ? await runCondition(host, { ...schedule, condition }, place, events, signal)
      : '';
    return { place, output };
  });
  signal.throwIfAborted();
  return () => {
    if (!answer.ok) return reportFailure(board, schedule, dueAt, maskSecrets(host.profiles, answer.error));
    const { place, output } = answer.value;
    if (output === null) recordFiring(board, id, { dueAt, outcome: 'skipped' });
    else {
      const task = addTask(host, schedule, place);
      attachDeliveries(host, task, events);
      recordFiring(board, id, { dueAt, outcome: 'fired', task, cause: describeCause(events, output) });
    }
    dropEvents(board, id, events.at(-1)?.id ?? 0);
    withdrawFailure(board, id);
  };
}

/** The times from the schedule's next one up to now, and the first that is still to come. */
function catchUp(schedule: ScheduleSettings, now: number): { due: number[]; nextAt: number | null } {
  const due: number[] = [];
  let { nextAt } = schedule;
  while (nextAt !== null && nextAt <= now) {
    due.push(nextAt);
    nextAt = nextAfter(schedule, due.length < MOST_COUNTED ? nextAt : now);
  }
  return { due, nextAt };
}

async function settle(host: WorkContext, schedule: ScheduleSettings, signal: AbortSignal): Promise<void> {
  const { board } = host;
  const { id } = schedule;
  const now = Date.now();
  const { due, nextAt } = catchUp(schedule, now);
  const latest = due.at(-1) ?? now;
  const isOpen = openTaskOf(board, id) !== undefined;
  const isTooLate = schedule.ifMissed === 'skip' && now - latest > GRACE_MS;
  const fires = !isOpen && (!isTooLate || eventsDueAt(board, schedule, now) <= now);
  const fire = fires ? await prepare(host, schedule, latest, signal) : undefined;
  board.db.transaction(() => {
    // One that was edited, paused or removed while its condition ran is looked at anew.
    if (JSON.stringify(findSchedule(board, id)) !== JSON.stringify(schedule)) return;
    saveSchedule(board, { ...schedule, nextAt });
    const left = fire ? due.slice(0, -1) : due;
    if (left[0])
      recordFiring(board, id, {
        dueAt: left[0],
        outcome: isOpen ? 'overlapped' : 'missed',
        count: left.length,
      });
    fire?.();
  });
}

const choreOf = (id: string): string => `firing of ${id}`;

/** Fires what is due, and returns when to look again. */
export function fireSchedules(host: WorkContext): number {
  const now = Date.now();
  const times = activeSchedules(host.board).map((schedule) => {
    const { id, profile } = schedule;
    const dueAt = dueAtOf(host.board, schedule, now);
    if (dueAt > now) return dueAt;
    if (host.released.has(profile)) return Infinity;
    // Its folder was deleted by hand.
    if (!host.profiles.has(profile)) host.db.transaction(() => leaveSchedules(host.board, profile));
    else inBackground(host, choreOf(id), (signal) => settle(host, schedule, signal).then(() => wake(host)));
    return now + AFTER_FAULT_MS;
  });
  return Math.min(...times);
}

function requireNoOpenTask({ board }: WorkContext, id: string): void {
  const open = openTaskOf(board, id);
  if (!open) return;
  throw new Refusal(
    `The task of its last firing, ${open}, is still open. Finish or archive that first.`,
    `上一次触发的任务 ${open} 还没有结束。请先完成或归档它。`,
  );
}

/** For a firing by hand: gives the writes that make it. `creator` pays for this one firing. */
export async function prepareNow(
  host: WorkContext,
  id: string,
  creator?: string | null,
): Promise<() => void> {
  const { chores } = host.dispatch;
  while (chores.has(choreOf(id))) await chores.get(choreOf(id))?.done;
  const schedule = readSchedule(host.board, id);
  host.profiles.require(schedule.profile);
  requireNoOpenTask(host, id);
  let fire: (() => void) | undefined;
  inBackground(host, choreOf(id), async (signal) => {
    fire = await prepare(host, { ...schedule, creator: creator ?? schedule.creator }, Date.now(), signal);
  });
  await chores.get(choreOf(id))?.done;
  return () => {
    readSchedule(host.board, id);
    requireNoOpenTask(host, id);
    if (!fire) throw new Refusal('It was interrupted before it fired. Try again.', '触发被中断，请重试。');
    fire();
  };
}
