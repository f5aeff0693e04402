import { Argument, type Command } from 'commander';
import type { RuntimeOffer, RuntimeTest } from '#shared/api/runtimes.ts';
import { PRESET_NAMES, type PresetName } from '#shared/runtime-names.ts';
import { action, type Cli } from './action.ts';
import { note, showDoing, table } from './output.ts';

function stateOf({ installing, path, found }: RuntimeOffer): string {
  if (installing) return 'installing';
  return path ? 'installed' : found ? 'found, needs its adapter' : 'not installed';
}

async function list(cli: Cli): Promise<void> {
  const [offers, profiles] = await Promise.all([cli.call('runtime.list', {}), cli.call('profile.list', {})]);
  const rows = offers.map((offer) => [
    offer.name,
    stateOf(offer),
    offer.version,
    profiles.flatMap(({ name, runtime }) => (runtime === offer.name ? name : [])).join(', '),
  ]);
  cli.print(offers, table([['RUNTIME', 'STATE', 'PINNED', 'AGENTS'], ...rows]));
}

async function install(cli: Cli, name: PresetName, { again }: { again?: boolean }): Promise<void> {
  const stopShowing = cli.on((event) => {
    if (event.type === 'runtime.progress' && event.name === name) showDoing(event.doing);
  });
  cli.onInterrupt(async () => {
    await cli.call('runtime.cancelInstall', { name });
    throw new Error('The installation was cancelled.');
  });
  const offer = await cli.call('runtime.install', { name, again }).finally(stopShowing);
  cli.print(offer, `${offer.label} ${offer.version} is installed: ${offer.path}`);
}

function readyText({ name, version, options }: RuntimeTest & { state: 'ready' }): string {
  const rows = options
    .filter(({ category }) => category !== 'mode')
    .map(({ id, category, current, choices }) => [
      category === 'model' ? 'runtime.model' : `runtime.options.${id}`,
      choices.map(({ value }) => (value === current ? `${value} (default)` : value)).join(', '),
    ]);
  return `${[name ?? 'The program', version].filter(Boolean).join(' ')} is ready.\n${table(rows)}`.trim();
}

async function test(cli: Cli, name?: PresetName): Promise<void> {
  const found = await cli.call('runtime.test', { profile: await cli.profile(), name });
  if (found.state === 'ready') return cli.print(found, readyText(found));
  if (cli.json) cli.print(found, '');
  note(found.problem.en);
  process.exitCode = 1;
}

async function login(cli: Cli, name?: PresetName): Promise<void> {
  if (!process.stdin.isTTY) throw new Error('Signing in needs a terminal.');
  const place = { profile: await cli.profile(), signIn: name ?? (true as const) };
  const { attachTerminal } = await import('./terminal.ts');
  const status = await attachTerminal(cli, (await cli.call('terminal.open', { place })).id);
  if (status !== 0) throw new Error(`The sign-in ended with status ${status}.`);
  await test(cli, name);
}

export function addRuntimeCommands(program: Command): void {
  const group = program
    .command('runtime')
    .description('set up Claude, Codex, Gemini or OpenCode as an agent');
  const instead = (): Argument =>
    new Argument('[name]', "in place of the agent's own runtime").choices(PRESET_NAMES);
  group.command('list').description('list the runtimes, and which are on this computer').action(action(list));
  group
    .command('install')
    .description("install a runtime's adapter at its pinned version")
    .addArgument(new Argument('<name>').choices(PRESET_NAMES))
    .option('--again', 'replace the copy that is there')
    .action(action(install));
  group
    .command('login')
    .description("run the vendor's own sign-in, where the agent works")
    .addArgument(instead())
    .action(action(login));
  group
    .command('test')
    .description("start the agent's runtime, and list its models and options")
    .addArgument(instead())
    .action(action(test));
}
