// An agent's hand on its own schedules.
import { withoutReferences } from '#host/agents/masking/commands.ts';
import { forbiddenCommand, requireApproval } from '#host/runs/approvals/gate.ts';
import { projectOfRun } from '#host/runs/project.ts';
import { type CallContext, type HostTools, type Outcome, refusalForModel } from '#host/runs/tool.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { listSchedules, withHistory } from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { Schedule } from '#shared/api/schedules.ts';
import { triggerOf, watchedPath } from '#shared/schedule.ts';
import type { cronjobTools as declarations } from '#shared/tools/cronjob.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import { readTiming, upcoming } from './timing.ts';

/** The person may go past both. */
const MOST_SCHEDULES = 20;
const SHORTEST_GAP_MS = 60_000;

type Args = ArgsOf<typeof declarations.cronjob>;

function describe({ id, name, schedule, timezone, paused, nextAt, prompt, ...rest }: Schedule): string {
  const [last] = rest.firings;
  return JSON.stringify({
    job_id: id,
    name,
    schedule,
    timezone,
    paused,
    next: nextAt && new Date(nextAt),
    prompt,
    if: rest.condition ?? undefined,
    url: rest.url ?? undefined,
    last: last?.error?.en ?? last?.task ?? last?.outcome,
  });
}

const mayFireAgain = ({ nextAt, paused, schedule }: Schedule): boolean =>
  nextAt !== null || (!paused && triggerOf(schedule) !== 'time');

function requireRoom(own: Schedule[]): void {
  if (own.filter(mayFireAgain).length >= MOST_SCHEDULES)
    throw refusalForModel(`You have ${MOST_SCHEDULES} schedules. Remove one first.`);
}

function requireRestraint({ run }: CallContext<WorkContext>, { schedule, timezone }: Args): void {
  if (run.owner.claim?.isFiring) throw refusalForModel('A scheduled task cannot start more scheduled work.');
  if (schedule === undefined) return;
  const [first = 0, second = Infinity] = upcoming(readTiming(schedule, timezone), Date.now(), 2);
  if (second - first < SHORTEST_GAP_MS) throw refusalForModel('Leave at least a minute between firings.');
}

type Terms = Pick<Schedule, 'schedule' | 'prompt' | 'condition'> & {
  timezone?: string;
  workspace?: string | null;
};

/**
 * A schedule outlives the task that sets it going, so the person decides. In a chat they have just asked for it, and
 * decide only on what reaches the machine: a command that will run with nobody there, or a folder of theirs.
 */
async function askPerson(context: CallContext<WorkContext>, terms: Terms): Promise<Outcome | undefined> {
  const { schedule, timezone, prompt, condition, workspace } = terms;
  const forbidden = condition && (await forbiddenCommand(context, condition));
  if (forbidden) return forbidden;
  if (!context.run.owner.claim && !condition && !workspace && !watchedPath(schedule)) return undefined;
  const when = `${schedule}${timezone ? ` (${timezone})` : ''}${workspace ? ` in ${workspace}` : ''}`;
  const command = condition
    ? `${condition}\n# Runs before each firing of ${when}: ${prompt}`
    : `${when}: ${prompt}`;
  return requireApproval(context, { tool: 'cronjob', command, risks: ['schedule'], repeatable: false });
}

/** Undefined leaves the condition as it is, and null takes it away. */
function conditionIn({ host, run }: CallContext<WorkContext>, args: Args): string | null | undefined {
  if (!args.if?.trim()) return args.if === undefined ? undefined : null;
  if (offeredTool(host, run.owner, 'terminal')) return withoutReferences(args.if.trim());
  throw refusalForModel('You may not run commands, so leave `if` out.');
}

async function create(context: CallContext<WorkContext>, args: Args, own: Schedule[]): Promise<Outcome> {
  const { schedule, prompt, name, timezone } = args;
  const { host, run, key } = context;
  const { profile, session } = run.conversation;
  if (!schedule?.trim() || !prompt?.trim()) throw refusalForModel('Give a schedule and a prompt.');
  requireRoom(own);
  const condition = conditionIn(context, args) ?? null;
  const objection = await askPerson(context, { schedule, timezone, prompt, condition });
  if (objection) return objection;
  const creator = run.owner.claim?.task;
  const fields = {
    profile,
    schedule,
    prompt,
    name,
    timezone,
    condition,
    creator,
    project: projectOfRun(host, run),
    session: creator ? null : session,
  };
  return { text: describe(await host.call('schedule.create', fields, `${key}:request`)) };
}

export const cronjobTools: HostTools<typeof declarations, WorkContext> = {
  async cronjob(context, args) {
    const { host, run, key } = context;
    const { action, job_id: id = '', if: _written, ...changes } = args;
    const own = listSchedules(host.board, run.conversation.profile).map((it) => withHistory(host.board, it));
    if (action === 'list') return { text: own.map(describe).join('\n') || 'You have no schedules.' };
    if (action !== 'pause' && action !== 'remove') requireRestraint(context, args);
    if (action === 'create') return create(context, args, own);
    const old = own.find((schedule) => schedule.id === id);
    if (!old) throw refusalForModel('Give the job_id of one of your own schedules.');

    const {
      schedule = old.schedule,
      timezone = old.timezone,
      prompt = old.prompt,
      condition = old.condition,
    } = action === 'update' ? { ...changes, condition: conditionIn(context, args) } : {};
    if (!mayFireAgain(old) && (old.paused ? action === 'resume' : schedule !== old.schedule))
      requireRoom(own);
    const isRewritten =
      schedule !== old.schedule ||
      timezone !== old.timezone ||
      prompt !== old.prompt ||
      condition !== old.condition;
    const setsGoing = isRewritten || (action === 'resume' && old.paused);
    // A paused schedule may have come from an archive, with a command that the person has never seen.
    const wakesCommand = action === 'run' && old.paused && condition !== null;
    const objection =
      (setsGoing || wakesCommand) &&
      (await askPerson(context, { ...old, schedule, timezone, prompt, condition }));
    if (objection) return objection;
    // What a task sets going is paid for out of that task's cap.
    const creator = ((setsGoing || action === 'run') && run.owner.claim?.task) || old.creator;
    const request = `${key}:request`;
    const verbs = {
      update: () => host.call('schedule.edit', { id, ...changes, condition, creator }, request),
      pause: () => host.call('schedule.pause', { id, paused: true }, request),
      resume: () => host.call('schedule.pause', { id, paused: false, creator }, request),
      run: () => host.call('schedule.run', { id, creator }, request),
      remove: () => host.call('schedule.remove', { id }, request),
    };
    return { text: `Done: ${action} ${describe(await verbs[action]())}` };
  },
};
