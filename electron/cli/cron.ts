import { type Command, Option } from 'commander';
import type { Params } from '#shared/api/index.ts';
import type { Firing, Schedule } from '#shared/api/schedules.ts';
import { formatAmount } from '#shared/budget.ts';
import { triggerOf, watchedPath } from '#shared/schedule.ts';
import { titleOf } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { withCaps } from './caps.ts';
import { collectAfterNo, unsetIfFalse } from './option-values.ts';
import { listing, localTime } from './output.ts';
import { withAbsolutePath } from './paths.ts';

/** False for `--no-NAME`. */
type Options = Partial<
  Pick<Schedule, 'name' | 'timezone' | 'ifMissed' | 'schedule' | 'prompt'> &
    Record<'if' | 'session' | 'project' | 'workspace' | 'reviewer', string | false> &
    Record<'maxTokens' | 'maxCost', number | false> & { check: string[] | false }
>;

const readWhen = (when: string): string => (watchedPath(when) ? withAbsolutePath(when) : when);

const fieldsOf = (options: Options): Omit<Params<'schedule.edit'>, 'id'> => ({
  name: options.name,
  timezone: options.timezone,
  ifMissed: options.ifMissed,
  condition: unsetIfFalse(options.if),
  session: unsetIfFalse(options.session),
  project: unsetIfFalse(options.project),
  workspace: unsetIfFalse(options.workspace),
  checks: options.check === false ? [] : options.check,
  reviewer: unsetIfFalse(options.reviewer),
  maxTokens: unsetIfFalse(options.maxTokens),
  maxCost: unsetIfFalse(options.maxCost),
});

const AT_AN_EVENT = { time: 'never', watch: 'when files change', webhook: 'at a delivery' };

/** In the schedule's zone, which is named if its clock differs from this computer's. */
function timeIn(zone: string | undefined, time: number): string {
  const there = localTime(time, zone);
  return there === localTime(time) ? there : `${there} ${zone}`;
}

const nextText = ({ paused, nextAt, schedule, timezone }: Schedule): string =>
  paused ? 'paused' : nextAt ? timeIn(timezone, nextAt) : AT_AN_EVENT[triggerOf(schedule)];

const outcomeText = ({ outcome, count, task, status, quiet }: Firing): string =>
  task ? `${task} ${quiet ? 'quiet' : status}` : count > 1 ? `${outcome} ×${count}` : outcome;

const costText = ({ cost, tokens }: Schedule['spent']): string =>
  cost !== null ? formatAmount('cost', cost) : tokens > 0 ? `${formatAmount('tokens', tokens)} tokens` : '-';

const standing = (schedule: Schedule): string =>
  `${schedule.id} (${schedule.name}) fires next: ${nextText(schedule)}.`;

const withOptions = (command: Command): Command =>
  withCaps(command)
    .option('--name <text>', 'the title of its tasks; the default is the start of the prompt')
    .option('--timezone <zone>', 'such as Asia/Shanghai; the default is this computer’s')
    .addOption(
      new Option('--if-missed <what>', 'after sleep or a closed app: run once, or skip').choices([
        'run',
        'skip',
      ]),
    )
    .option('--if <command>', 'runs first: exit 0 goes on, and 1 skips the firing at no cost')
    .option('--project <name>', 'the project that its tasks work in')
    .option('--workspace <where>', 'scratch, dir:PATH, shared:PATH or worktree:PATH', withAbsolutePath)
    .option('--check <command>', 'must pass before each task is done; may be repeated', collectAfterNo)
    .option('--reviewer <profile>', 'the agent that checks each result, or me')
    .option('--session <id>', 'also send each result to this chat of the agent');

async function list(cli: Cli): Promise<void> {
  const schedules = await cli.call('schedule.list', { profile: cli.namedProfile });
  const rows = schedules.map((it) => [
    it.id,
    it.profile,
    it.schedule,
    nextText(it),
    it.firings[0] ? `${timeIn(it.timezone, it.firings[0].dueAt)} ${outcomeText(it.firings[0])}` : '-',
    costText(it.spent),
    it.name,
  ]);
  const none = 'There are no schedules; add one with `troupe cron create "every day at 9" PROMPT`.';
  cli.print(schedules, listing(['ID', 'AGENT', 'WHEN', 'NEXT', 'LAST', 'COST', 'NAME'], rows, none));
}

async function history(cli: Cli, id: string): Promise<void> {
  const firings = await cli.call('schedule.history', { id });
  const zone = (await cli.call('schedule.list', {})).find((it) => it.id === id)?.timezone;
  const rows = firings.map((it) => [
    timeIn(zone, it.dueAt),
    outcomeText(it),
    costText(it),
    titleOf(it.error?.en ?? it.summary ?? '', 100),
  ]);
  cli.print(firings, listing(['WHEN', 'OUTCOME', 'COST', 'RESULT'], rows, 'It has not fired yet.'));
}

/** What has still to be done before it can fire. */
async function adviceOn(cli: Cli, { url, profile }: Schedule): Promise<string> {
  const { dispatching, api } = await cli.call('gateway.status', {});
  const lacks = [
    !dispatching && 'It needs the app open, or `troupe gateway start`.',
    url && `POST to ${api.url ?? ''}${url} with the API key of ${profile}, or a body that is signed with it.`,
    url &&
      !(api.url && api.profiles.includes(profile)) &&
      'That needs the HTTP API on, and a key: see Channels in the app.',
  ];
  return lacks.map((line) => (line ? ` ${line}` : '')).join('');
}

async function create(cli: Cli, when: string, prompt: string, options: Options): Promise<void> {
  const fields = { ...fieldsOf(options), profile: await cli.profile(), schedule: readWhen(when), prompt };
  const made = await cli.call('schedule.create', fields);
  cli.print(made, standing(made) + (await adviceOn(cli, made)));
}

async function edit(cli: Cli, id: string, options: Options): Promise<void> {
  const { schedule, prompt } = options;
  const edited = await cli.call('schedule.edit', { id, ...fieldsOf(options), schedule, prompt });
  cli.print(edited, standing(edited));
}

async function run(cli: Cli, id: string): Promise<void> {
  const schedule = await cli.call('schedule.run', { id });
  const [{ task, error }] = schedule.firings as [Firing];
  if (error) throw new Error(error.en);
  cli.print(schedule, task ? `Put ${task} on the board.` : 'Skipped: its condition found nothing to do.');
}

export function addCronCommands(program: Command): void {
  const cron = program.command('cron').description('work on a schedule');
  cron
    .command('list')
    .description('list the schedules of every agent, or of the one named with -p')
    .action(action(list));
  cron
    .command('history <id>')
    .description('its latest firings, with their results and cost')
    .action(action(history));
  withOptions(cron.command('create <schedule> <prompt>'))
    .description(
      'add one: "weekdays at 8:30", "every 2h", "in 30m", cron, an ISO time, watch:PATH or webhook',
    )
    .action(action(create));
  withOptions(
    cron
      .command('edit <id>')
      .option('--schedule <when>', 'the new times', readWhen)
      .option('--prompt <text>', 'the new brief'),
  )
    .option('--no-if', 'fire with no condition')
    .option('--no-project', 'take it out of its project')
    .option('--no-workspace', 'go back to the usual workspace')
    .option('--no-check', 'drop its checks')
    .option('--no-reviewer', 'drop its reviewer')
    .option('--no-max-tokens', 'go back to the usual budget in tokens')
    .option('--no-max-cost', 'go back to the usual budget in dollars')
    .option('--no-session', 'send its results to no chat')
    .description('change one')
    .action(action(edit));

  for (const [verb, description] of Object.entries({
    pause: 'stop it from firing',
    resume: 'undo a pause',
  })) {
    cron
      .command(`${verb} <id>`)
      .description(description)
      .action(
        action(async (cli, id: string) => {
          const schedule = await cli.call('schedule.pause', { id, paused: verb === 'pause' });
          cli.print(schedule, standing(schedule));
        }),
      );
  }

  cron.command('run <id>').description('fire it now, if its condition says so').action(action(run));

  cron
    .command('remove <id>')
    .description('remove it; its tasks stay')
    .action(
      action(async (cli, id: string) =>
        cli.print(await cli.call('schedule.remove', { id }), `Removed ${id}.`),
      ),
    );
}
