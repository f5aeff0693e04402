// An agent's hand on its own schedules.
import { requireApproval } from '#host/runs/approvals/gate.ts';
import { projectOfRun } from '#host/runs/project.ts';
import { type CallContext, type HostTools, type Outcome, refusalForModel } from '#host/runs/tool.ts';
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

/** A schedule outlives the task that sets it going, so the person decides. In a chat, they have just asked for it. */
function askIfTask(
  context: CallContext<WorkContext>,
  { schedule, timezone, prompt }: Pick<Schedule, 'schedule' | 'prompt'> & { timezone?: string },
): Outcome | undefined {
  if (!context.run.owner.claim) return undefined;
  const command = `${schedule}${timezone ? ` (${timezone})` : ''}: ${prompt}`;
  return requireApproval(context, { tool: 'cronjob', command, risks: ['schedule'], repeatable: false });
}

async function create(
  context: CallContext<WorkContext>,
  { schedule, prompt, name, timezone }: Args,
): Promise<Outcome> {
  const { host, run, key } = context;
  const { profile, session } = run.conversation;
  if (!schedule?.trim() || !prompt?.trim()) throw refusalForModel('Give a schedule and a prompt.');
  if (listSchedules(host.board, profile).filter(({ nextAt }) => nextAt !== null).length >= MOST_SCHEDULES)
    throw refusalForModel(`You have ${MOST_SCHEDULES} schedules. Remove one first.`);
  const objection = askIfTask(context, { schedule, timezone, prompt });
  if (objection) return objection;
  const creator = run.owner.claim?.task;
  const fields = {
    profile,
    schedule,
    prompt,
    name,
    timezone,
    creator,
    project: projectOfRun(host, run),
    session: creator ? null : session,
  };
  return { text: describe(await host.call('schedule.create', fields, `${key}:request`)) };
}

export const cronjobTools: HostTools<typeof declarations, WorkContext> = {
  async cronjob(context, args) {
    const { host, run, key } = context;
    const { action, job_id: id = '', ...changes } = args;
    const own = listSchedules(host.board, run.conversation.profile);
    if (action === 'list') return { text: own.map(describe).join('\n') || 'You have no schedules.' };
    if (action !== 'pause' && action !== 'remove') requireRestraint(context, args);
    if (action === 'create') return create(context, args);
    const old = own.find((schedule) => schedule.id === id);
    if (!old) throw refusalForModel('Give the job_id of one of your own schedules.');

    const {
      schedule = old.schedule,
      timezone = old.timezone,
      prompt = old.prompt,
    } = action === 'update' ? changes : {};
    const isRewritten = schedule !== old.schedule || timezone !== old.timezone || prompt !== old.prompt;
    const setsGoing = isRewritten || (action === 'resume' && old.paused);
    const objection = setsGoing && askIfTask(context, { schedule, timezone, prompt });
    if (objection) return objection;
    // What a task sets going is paid for out of that task's cap.
    const creator = ((setsGoing || action === 'run') && run.owner.claim?.task) || old.creator;
    const request = `${key}:request`;
    const verbs = {
      update: () => host.call('schedule.edit', { id, ...changes, creator }, request),
      pause: () => host.call('schedule.pause', { id, paused: true }, request),
      resume: () => host.call('schedule.pause', { id, paused: false, creator }, request),
      run: () => host.call('schedule.run', { id, creator }, request),
      remove: () => host.call('schedule.remove', { id }, request),
    };
    return { text: `Done: ${action} ${describe(await verbs[action]())}` };
  },
};
