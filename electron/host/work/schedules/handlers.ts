import type { Handlers } from '#host/base/handlers.ts';
import { newId } from '#host/base/utils/ids.ts';
import { conversationAt } from '#host/state/context.ts';
import { readProject } from '#host/state/projects/projects.ts';
import {
  deleteSchedule,
  findSchedule,
  listSchedules,
  openTaskOf,
  readSchedule,
  saveSchedule,
  type StoredSchedule,
} from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { scheduleApi } from '#shared/api/schedules.ts';
import { Refusal } from '#shared/refusal.ts';
import { clipped, squeezed } from '#shared/text.ts';
import { fire } from './fire.ts';
import { nextAfter, readTiming, upcoming } from './timing.ts';

const PREVIEWED = 5;
const NAME_LENGTH = 60;

const nameFrom = (prompt: string): string => clipped(squeezed(prompt), NAME_LENGTH).trim();

const nextOf = (schedule: Omit<StoredSchedule, 'nextAt'>): number | null =>
  schedule.paused ? null : nextAfter(schedule, Date.now());

function requireTarget(host: WorkContext, profile: string, session: string | null): void {
  host.profiles.require(profile);
  if (session !== null) conversationAt(host, { profile, session });
}

export const scheduleHandlers: Handlers<typeof scheduleApi, WorkContext> = {
  'schedule.list': (host, { profile }) => listSchedules(host.board, profile),

  'schedule.preview': (_host, { schedule, timezone }) =>
    upcoming(readTiming(schedule, timezone), Date.now(), PREVIEWED),

  'schedule.create'(
    host,
    { profile, prompt, name, ifMissed = 'run', session = null, project, creator, paused, ...timing },
  ) {
    requireTarget(host, profile, session);
    const schedule = {
      ...readTiming(timing.schedule, timing.timezone),
      id: newId('c', (id) => findSchedule(host.board, id) !== undefined),
      name: name || nameFrom(prompt),
      profile,
      prompt,
      ifMissed,
      session,
      project: project ? readProject(host.board, project).name : null,
      creator,
      paused,
      createdAt: Date.now(),
    };
    return saveSchedule(host.board, { ...schedule, nextAt: nextOf(schedule) });
  },

  'schedule.edit'(host, changes) {
    const old = readSchedule(host.board, changes.id);
    const { profile = old.profile, prompt = old.prompt, name = old.name, ifMissed = old.ifMissed } = changes;
    const { schedule = old.schedule, timezone = old.timezone, project = old.project } = changes;
    const { session = profile === old.profile ? old.session : null } = changes;
    requireTarget(host, profile, session === old.session && profile === old.profile ? null : session);
    const edited = {
      ...old,
      profile,
      prompt,
      name: name || nameFrom(prompt),
      ifMissed,
      session,
      project: project ? readProject(host.board, project).name : null,
      creator: changes.creator,
    };
    if (schedule === old.schedule && timezone === old.timezone) return saveSchedule(host.board, edited);
    const retimed = { ...edited, ...readTiming(schedule, timezone) };
    return saveSchedule(host.board, { ...retimed, nextAt: nextOf(retimed) });
  },

  'schedule.pause'(host, { id, paused, creator }) {
    const old = readSchedule(host.board, id);
    if (old.paused === paused) return old;
    return saveSchedule(host.board, {
      ...old,
      creator: creator ?? old.creator,
      paused,
      nextAt: nextOf({ ...old, paused }),
    });
  },

  'schedule.run'(host, { id, creator }) {
    const open = openTaskOf(host.board, id);
    if (open) {
      throw new Refusal(
        `The task of its last firing, ${open}, is still open. Finish or archive that first.`,
        `上一次触发的任务 ${open} 还没有结束。请先完成或归档它。`,
      );
    }
    const schedule = readSchedule(host.board, id);
    fire(host, { ...schedule, creator: creator ?? schedule.creator }, Date.now());
    return readSchedule(host.board, id);
  },

  'schedule.remove'(host, { id }) {
    const schedule = readSchedule(host.board, id);
    deleteSchedule(host.board, id);
    return schedule;
  },
};
