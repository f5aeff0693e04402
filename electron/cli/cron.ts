import { type Command, Option } from 'commander';
import type { Firing, Schedule } from '#shared/api/schedules.ts';
import { action, type Cli } from './action.ts';
import { listing, localTime } from './output.ts';

type Options = Partial<
  Pick<Schedule, 'name' | 'timezone' | 'ifMissed' | 'session' | 'schedule' | 'prompt'>
> & { project?: string | false };

const nextText = ({ paused, nextAt }: Schedule): string =>
  paused ? 'paused' : nextAt ? localTime(nextAt) : 'never';

const firingText = ({ dueAt, outcome, task, status }: Firing): string =>
  `${localTime(dueAt)} ${task ? `${task} ${status}` : outcome}`;

const standing = (schedule: Schedule): string =>
  `${schedule.id} (${schedule.name}) fires next: ${nextText(schedule)}.`;

const withOptions = (command: Command): Command =>
  command
    .option('--name <text>', 'the title of its tasks; the default is the start of the prompt')
    .option('--timezone <zone>', 'such as Asia/Shanghai; the default is this computer’s')
    .addOption(
      new Option('--if-missed <what>', 'after sleep or a closed app: run once, or skip').choices([
        'run',
        'skip',
      ]),
    )
    .option('--project <name>', 'the project that its tasks work in')
    .option('--session <id>', 'also send each result to this chat of the agent');

async function list(cli: Cli): Promise<void> {
  const schedules = await cli.call('schedule.list', { profile: cli.namedProfile });
  const rows = schedules.map((it) => [
    it.id,
    it.profile,
    it.schedule,
    nextText(it),
    it.firings[0] ? firingText(it.firings[0]) : '-',
    it.name,
  ]);
  const none = 'There are no schedules; add one with `troupe cron create "0 9 * * *" PROMPT`.';
  cli.print(schedules, listing(['ID', 'AGENT', 'WHEN', 'NEXT', 'LAST', 'NAME'], rows, none));
}

async function create(cli: Cli, schedule: string, prompt: string, options: Options): Promise<void> {
  const { name, timezone, ifMissed, session } = options;
  const profile = await cli.profile();
  const made = await cli.call('schedule.create', {
    profile,
    schedule,
    prompt,
    name,
    timezone,
    ifMissed,
    session,
    project: options.project || undefined,
  });
  const { dispatching } = await cli.call('home.status', {});
  cli.print(made, standing(made) + (dispatching ? '' : ' It needs the app open, or `troupe gateway start`.'));
}

async function edit(cli: Cli, id: string, options: Options): Promise<void> {
  const { schedule, prompt, name, timezone, ifMissed, session } = options;
  const project = options.project === false ? null : options.project;
  const edited = await cli.call('schedule.edit', {
    id,
    schedule,
    prompt,
    name,
    timezone,
    ifMissed,
    session,
    project,
  });
  cli.print(edited, standing(edited));
}

export function addCronCommands(program: Command): void {
  const cron = program.command('cron').description('work on a schedule');
  cron
    .command('list')
    .description('list the schedules of every agent, or of the one named with -p')
    .action(action(list));
  withOptions(cron.command('create <schedule> <prompt>'))
    .description('add one: a cron expression, "every 2h", "in 30m" or an ISO time')
    .action(action(create));
  withOptions(
    cron
      .command('edit <id>')
      .option('--schedule <when>', 'the new times')
      .option('--prompt <text>', 'the new brief'),
  )
    .option('--no-project', 'take it out of its project')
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

  cron
    .command('run <id>')
    .description('fire it now')
    .action(
      action(async (cli, id: string) => {
        const schedule = await cli.call('schedule.run', { id });
        cli.print(schedule, `Put ${schedule.firings[0]?.task} on the board.`);
      }),
    );

  cron
    .command('remove <id>')
    .description('remove it; its tasks stay')
    .action(
      action(async (cli, id: string) =>
        cli.print(await cli.call('schedule.remove', { id }), `Removed ${id}.`),
      ),
    );
}
