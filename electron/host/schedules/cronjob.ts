// An agent's hand on its own schedules.
import { type Schedule, scheduleApi } from '#shared/api/schedules.ts';
import type { cronjobTools as declarations } from '#shared/tools/cronjob.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import { type CallContext, type HostTools, refusalForModel } from '../tools/host-tool.ts';
import { scheduleHandlers as api } from './handlers.ts';
import { isFiring, listSchedules } from './store.ts';
import { readTiming, upcoming } from './timing.ts';

/** The person may go past both. */
const MOST_SCHEDULES = 20;
const SHORTEST_GAP_MS = 60_000;

type Args = ArgsOf<typeof declarations.cronjob>;

const describe = ({ id, name, schedule, timezone, paused, nextAt, prompt }: Schedule): string =>
  JSON.stringify({ job_id: id, name, schedule, timezone, paused, next: nextAt && new Date(nextAt), prompt });

function requireRestraint({ host, run }: CallContext, { schedule, timezone }: Args): void {
  const { card } = run.owner;
  if (card && isFiring(host.board, card.task))
    throw refusalForModel('A scheduled task cannot start more scheduled work.');
  if (schedule === undefined) return;
  const [first = 0, second = Infinity] = upcoming(readTiming(schedule, timezone), Date.now(), 2);
  if (second - first < SHORTEST_GAP_MS) throw refusalForModel('Leave at least a minute between firings.');
}

function create({ host, run }: CallContext, { schedule, prompt, name, timezone }: Args): Schedule {
  const { profile, session } = run.conversation;
  if (!schedule?.trim() || !prompt?.trim()) throw refusalForModel('Give a schedule and a prompt.');
  if (listSchedules(host.board, profile).filter(({ nextAt }) => nextAt !== null).length >= MOST_SCHEDULES)
    throw refusalForModel(`You have ${MOST_SCHEDULES} schedules. Remove one first.`);
  const fields = { profile, schedule, prompt, name, timezone, session: run.owner.card ? null : session };
  return api['schedule.create'](host, scheduleApi['schedule.create'].params.parse(fields));
}

export const cronjobTools: HostTools<typeof declarations> = {
  cronjob(context, args) {
    const { host, run } = context;
    const { action, job_id: id = '', ...changes } = args;
    const own = listSchedules(host.board, run.conversation.profile);
    if (action === 'list') return { text: own.map(describe).join('\n') || 'You have no schedules.' };
    if (action !== 'pause' && action !== 'remove') requireRestraint(context, args);
    if (action === 'create') return { text: describe(create(context, args)) };
    if (!own.some((schedule) => schedule.id === id))
      throw refusalForModel('Give the job_id of one of your own schedules.');
    const verbs = {
      update: () => api['schedule.edit'](host, { id, ...changes }),
      pause: () => api['schedule.pause'](host, { id, paused: true }),
      resume: () => api['schedule.pause'](host, { id, paused: false }),
      run: () => api['schedule.run'](host, { id }),
      remove: () => api['schedule.remove'](host, { id }),
    };
    return { text: `Done: ${action} ${describe(verbs[action]())}` };
  },
};
