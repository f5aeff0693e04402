// An agent's hand on its own schedules.
import { type CallContext, type HostTools, refusalForModel } from '#host/runs/tool.ts';
import { isFiring, listSchedules } from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { Schedule } from '#shared/api/schedules.ts';
import type { cronjobTools as declarations } from '#shared/tools/cronjob.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import { readTiming, upcoming } from './timing.ts';

/** The person may go past both. */
const MOST_SCHEDULES = 20;
const SHORTEST_GAP_MS = 60_000;

type Args = ArgsOf<typeof declarations.cronjob>;

const describe = ({ id, name, schedule, timezone, paused, nextAt, prompt }: Schedule): string =>
  JSON.stringify({ job_id: id, name, schedule, timezone, paused, next: nextAt && new Date(nextAt), prompt });

function requireRestraint({ host, run }: CallContext<WorkContext>, { schedule, timezone }: Args): void {
  const { claim } = run.owner;
  if (claim && isFiring(host.board, claim.task))
    throw refusalForModel('A scheduled task cannot start more scheduled work.');
  if (schedule === undefined) return;
  const [first = 0, second = Infinity] = upcoming(readTiming(schedule, timezone), Date.now(), 2);
  if (second - first < SHORTEST_GAP_MS) throw refusalForModel('Leave at least a minute between firings.');
}

function create(
  { host, run, key }: CallContext<WorkContext>,
  { schedule, prompt, name, timezone }: Args,
): Schedule | Promise<Schedule> {
  const { profile, session } = run.conversation;
  if (!schedule?.trim() || !prompt?.trim()) throw refusalForModel('Give a schedule and a prompt.');
  if (listSchedules(host.board, profile).filter(({ nextAt }) => nextAt !== null).length >= MOST_SCHEDULES)
    throw refusalForModel(`You have ${MOST_SCHEDULES} schedules. Remove one first.`);
  const fields = { profile, schedule, prompt, name, timezone, session: run.owner.claim ? null : session };
  return host.call('schedule.create', fields, `${key}:request`);
}

export const cronjobTools: HostTools<typeof declarations, WorkContext> = {
  async cronjob(context, args) {
    const { host, run, key } = context;
    const { action, job_id: id = '', ...changes } = args;
    const own = listSchedules(host.board, run.conversation.profile);
    if (action === 'list') return { text: own.map(describe).join('\n') || 'You have no schedules.' };
    if (action !== 'pause' && action !== 'remove') requireRestraint(context, args);
    if (action === 'create') return { text: describe(await create(context, args)) };
    if (!own.some((schedule) => schedule.id === id))
      throw refusalForModel('Give the job_id of one of your own schedules.');
    const request = `${key}:request`;
    const verbs = {
      update: () => host.call('schedule.edit', { id, ...changes }, request),
      pause: () => host.call('schedule.pause', { id, paused: true }, request),
      resume: () => host.call('schedule.pause', { id, paused: false }, request),
      run: () => host.call('schedule.run', { id }, request),
      remove: () => host.call('schedule.remove', { id }, request),
    };
    return { text: `Done: ${action} ${describe(await verbs[action]())}` };
  },
};
