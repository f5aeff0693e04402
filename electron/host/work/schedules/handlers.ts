import { requireReviewer } from '#host/agents/profiles/names.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { newId } from '#host/base/utils/ids.ts';
import { conversationAt } from '#host/state/context.ts';
import { readProject } from '#host/state/projects/projects.ts';
import { dropEvents, replaceStamps } from '#host/state/schedules/events.ts';
import { firingsOf, outcomesAt } from '#host/state/schedules/firings.ts';
import {
  deleteSchedule,
  findSchedule,
  listSchedules,
  pauseSchedule,
  readSchedule,
  saveSchedule,
  withdrawFailure,
  withHistory,
} from '#host/state/schedules/schedules.ts';
import { hasSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { removeTemp } from '#host/workspaces/sandbox/caches.ts';
import { backendOf, filesAt } from '#host/workspaces/targets/target.ts';
import type { Schedule, scheduleApi, ScheduleSettings } from '#shared/api/schedules.ts';
import { Refusal } from '#shared/refusal.ts';
import { BLANK_SCHEDULE, nameFrom, watchedPath } from '#shared/schedule.ts';
import { placeFirings, prepareNow } from './fire.ts';
import { readWatched } from './folder.ts';
import { nextAfter, readTiming, upcoming } from './timing.ts';

const PREVIEWED = 5;
const LONGEST_HISTORY = 200;

/** An earlier version left a deleted chat on its schedules. */
function view(host: WorkContext, schedule: ScheduleSettings): Schedule {
  const { profile, session } = schedule;
  const isReadable = session !== null && host.profiles.has(profile) && !host.released.has(profile);
  const isGone = isReadable && !hasSession(host.sessions.of(profile), session);
  return withHistory(host.board, isGone ? { ...schedule, session: null } : schedule);
}

const show = (host: WorkContext, id: string): Schedule => view(host, readSchedule(host.board, id));

const given = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

/** A one-off whose time passed during a pause is late, as it would be after sleep. */
function nextOf({ board }: WorkContext, schedule: ScheduleSettings): number | null {
  if (schedule.paused) return null;
  const only = nextAfter(schedule, schedule.createdAt);
  return (
    nextAfter(schedule, Date.now()) ??
    (only && outcomesAt(board, schedule.id, only).length === 0 ? only : null)
  );
}

function requireOnThisMachine({ profiles }: WorkContext, profile: string): void {
  if (filesAt(backendOf(profiles, profile)) !== 'remote') return;
  throw new Refusal(
    `${profile} works on another machine, and could not read a folder that is watched on this one. Choose another agent.`,
    `${profile} 在另一台机器上工作，读不到本机上被监视的文件夹。请另选智能体。`,
  );
}

/** Checks a schedule that is new or has changed, and gives the writes that store it. */
async function store(
  host: WorkContext,
  wanted: ScheduleSettings,
  old?: ScheduleSettings,
): Promise<() => Schedule> {
  const { board, profiles } = host;
  const { id, profile, session, workspace } = wanted;
  profiles.require(profile);
  requireReviewer(profiles, wanted.reviewer);
  if (session !== null && (session !== old?.session || profile !== old.profile))
    conversationAt(host, { profile, session });
  const named = wanted.project ? readProject(board, wanted.project).name : null;
  const project = workspace ? (await placeFirings(host, wanted)).project : named;

  const isRetimed = wanted.schedule !== old?.schedule || wanted.timezone !== old.timezone;
  const isStarted = !wanted.paused && (wanted.schedule !== old?.schedule || old.paused);
  const watched = watchedPath(wanted.schedule);
  if (watched) requireOnThisMachine(host, profile);
  // What is there already sets nothing off.
  const files = watched && isStarted ? [...(await readWatched(host.home, watched))] : [];
  return () => {
    // It may have been paused while its folder was looked at.
    const now = old && readSchedule(board, id);
    const paused = now && now.paused !== old.paused ? now.paused : wanted.paused;
    const nextAt = isRetimed || isStarted ? nextOf(host, { ...wanted, paused }) : now?.nextAt;
    const name = wanted.name || nameFrom(wanted.prompt);
    saveSchedule(board, {
      ...wanted,
      paused,
      name,
      project,
      condition: wanted.condition || null,
      nextAt: nextAt ?? null,
    });
    if (isStarted) replaceStamps(board, id, new Map(files.map(([path, { stamp }]) => [path, stamp])));
    if (wanted.schedule !== old?.schedule) dropEvents(board, id);
    withdrawFailure(board, id);
    return show(host, id);
  };
}

export const scheduleHandlers: Handlers<typeof scheduleApi, WorkContext> = {
  'schedule.list': (host, { profile }) => listSchedules(host.board, profile).map((it) => view(host, it)),

  'schedule.history': ({ board }, { id }) => firingsOf(board, readSchedule(board, id).id, LONGEST_HISTORY),

  'schedule.preview': (_host, { schedule, timezone }) =>
    upcoming(readTiming(schedule, timezone), Date.now(), PREVIEWED),

  'schedule.create': (host, fields) =>
    store(host, {
      ...BLANK_SCHEDULE,
      name: '',
      ...given(fields),
      ...readTiming(fields.schedule, fields.timezone),
      id: newId('c', (id) => findSchedule(host.board, id) !== undefined),
      nextAt: null,
      createdAt: Date.now(),
    }),

  'schedule.edit'(host, changes) {
    const old = readSchedule(host.board, changes.id);
    const edited = { ...old, ...given(changes), creator: changes.creator ?? null };
    const { session = edited.profile === old.profile ? old.session : null } = changes;
    // A name that was taken from the prompt follows the prompt, since the agent is told both.
    const name = edited.name === nameFrom(old.prompt) ? '' : edited.name;
    const isRetimed = edited.schedule !== old.schedule || edited.timezone !== old.timezone;
    const timing = isRetimed && readTiming(edited.schedule, edited.timezone);
    return store(host, { ...edited, ...timing, name, session }, old);
  },

  'schedule.pause'(host, { id, paused, creator }) {
    const old = readSchedule(host.board, id);
    if (old.paused && !paused) return store(host, { ...old, creator: creator ?? old.creator, paused }, old);
    if (paused) pauseSchedule(host.board, old);
    return show(host, id);
  },

  async 'schedule.run'(host, { id, creator }) {
    const fire = await prepareNow(host, id, creator);
    return () => {
      fire();
      return show(host, id);
    };
  },

  'schedule.remove'(host, { id }) {
    const schedule = show(host, id);
    deleteSchedule(host.board, id);
    removeTemp(host.home, id).catch(host.fault);
    return schedule;
  },
};
