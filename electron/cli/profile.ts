import { type Command, Option } from 'commander';
import type { CreatedProfile, Profile, ProfileDetail } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import { RUNTIME_NAMES, type RuntimeName } from '#shared/runtime-names.ts';
import { action, type Cli } from './action.ts';
import { addAliasCommand } from './alias.ts';
import { addArchiveCommands } from './import-export.ts';
import { indent, note, table } from './output.ts';

interface CreateOptions {
  description?: string;
  displayName?: string;
  clone?: boolean;
  cloneAll?: boolean;
  cloneFrom?: string;
  secrets: boolean;
  runtime?: RuntimeName;
}

const listed = (phrases: Phrase[]): string => phrases.map(({ en }) => en).join(', ');

const modelOf = ({ runtime, provider, model }: Profile): string =>
  model ? `${model} (${runtime ?? provider ?? 'no provider'})` : (runtime ?? 'no model');

function createdText({ name, path, source, copied, withheld, runtime }: CreatedProfile): string {
  const nothing = runtime ? [] : [`Copied nothing: ${source} has no model yet.`];
  return [
    `Created ${name} in ${path}.`,
    ...(copied.length > 0 ? [`Copied from ${source}: ${listed(copied)}.`] : nothing),
    ...(withheld.length > 0 ? [`Left out: ${listed(withheld)}.`] : []),
    ...(runtime
      ? [`Its runtime is ${runtime}. See whether it is ready: troupe -p ${name} runtime test`]
      : []),
  ].join('\n');
}

function detailText(profile: ProfileDetail): string {
  const facts = table([
    ['Name', profile.active ? `${profile.name} (in use)` : profile.name],
    ['Shown as', profile.displayName],
    ['Description', profile.description],
    ['Folder', profile.path],
    ['Model', modelOf(profile)],
    ['Backend', profile.backend],
    ['Toolsets', profile.settings.toolsets?.join(', ') ?? 'the default ones'],
    ['Secrets', profile.secrets.join(', ') || 'none'],
  ]);
  return `${facts}\n\n${indent(profile.persona.trim())}`.trimEnd();
}

async function create(cli: Cli, name: string, options: CreateOptions): Promise<void> {
  const { description, displayName, clone, cloneAll, cloneFrom, secrets, runtime } = options;
  const created = await cli.call('profile.create', {
    name,
    description,
    displayName,
    copy: cloneAll ? 'all' : clone || cloneFrom !== undefined ? 'settings' : 'model',
    from: cloneFrom ?? (await cli.profile()),
    secrets,
    runtime,
  });
  cli.print(created, createdText(created));
}

async function list(cli: Cli): Promise<void> {
  const profiles = await cli.call('profile.list', {});
  const rows = profiles.map((profile) => [
    profile.active ? '*' : '',
    profile.name,
    modelOf(profile),
    profile.backend,
    profile.description,
  ]);
  cli.print(profiles, table([['', 'NAME', 'MODEL', 'BACKEND', 'DESCRIPTION'], ...rows]));
  for (const { problem } of profiles) if (problem) note(problem.en);
}

async function show(cli: Cli, name: string | undefined): Promise<void> {
  const profile = await cli.call('profile.show', { profile: name ?? (await cli.profile()) });
  cli.print(profile, detailText(profile));
  if (!profile.problem) return;
  note(profile.problem.en);
  process.exitCode = 1;
}

export function addProfileCommands(program: Command): void {
  const group = program.command('profile').description('make and manage agents');
  group
    .command('create <name>')
    .description("make an agent; without a clone option it takes only the current agent's model and key")
    .option('--description <text>', 'what it is for; its teammates read this')
    .option('--display-name <text>', 'the name that the app shows, in any script')
    .addOption(
      new Option('--runtime <name>', "another vendor's agent, in place of a model").choices(RUNTIME_NAMES),
    )
    .option('--clone', 'copy settings, secrets, persona and skills')
    .addOption(new Option('--clone-all', 'copy memory and history as well').conflicts('clone'))
    .option('--clone-from <profile>', 'the agent to clone (default: the current one)')
    .option('--no-secrets', 'leave every key out')
    .action(action(create));
  group.command('list').description('list the agents').action(action(list));
  group.command('show [name]').description("show an agent's set-up").action(action(show));
  group
    .command('edit <name>')
    .description('change how an agent is shown and described')
    .option('--description <text>', 'what it is for')
    .option('--display-name <text>', 'the name that the app shows')
    .option('--color <hex>', 'such as #4f46c8')
    .action(
      action(async (cli, profile: string, options: Partial<Profile>) => {
        const { description, displayName, color } = options;
        cli.print(
          await cli.call('profile.update', { profile, description, displayName, color }),
          `Saved ${profile}.`,
        );
      }),
    );
  group
    .command('use <name>')
    .description('pick the agent that commands use without -p')
    .action(
      action(async (cli, profile: string) => {
        cli.print(await cli.call('profile.use', { profile }), `Commands now use ${profile}.`);
      }),
    );
  group
    .command('rename <name> <new-name>')
    .description('rename an agent; its tasks and history follow')
    .action(
      action(async (cli, profile: string, name: string) => {
        cli.print(await cli.call('profile.rename', { profile, name }), `Renamed ${profile} to ${name}.`);
      }),
    );
  group
    .command('delete <name>')
    .description("stop an agent and move its folder to the home's trash")
    .action(
      action(async (cli, profile: string) => {
        const deleted = await cli.call('profile.delete', { profile });
        cli.print(deleted, `Moved ${profile} to ${deleted.trash}.`);
      }),
    );
  addArchiveCommands(group);
  addAliasCommand(group);
}
