import { Argument, type Command } from 'commander';
import type { GatewayStatus, Pairing } from '#shared/api/gateway.ts';
import { type Platform, PLATFORM_NAMES, PLATFORMS } from '#shared/gateway.ts';
import { quoted } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { startGateway, stopGateway } from './gateway-process.ts';
import { listing, localTime, oneLine, table } from './output.ts';

function headline({ running, pid, home, dispatching, serving }: GatewayStatus): string {
  if (running) return `The gateway is running on ${home} (pid ${pid}).`;
  if (serving) return 'No gateway is running, but the app is working the board and serving the channels.';
  return dispatching
    ? 'No gateway is running, but `troupe kanban run` is working the board.'
    : 'No gateway is running; start one with `troupe gateway start`.';
}

function describe(status: GatewayStatus): string {
  const { api, bots, stopped, pairings } = status;
  const keys =
    api.profiles.length > 0
      ? `for ${api.profiles.join(', ')}`
      : 'but no agent has a key: `troupe gateway key`';
  const rows = bots.map((bot) => [
    bot.profile,
    bot.platform,
    bot.name ?? '',
    bot.state,
    bot.problem?.en ?? '',
  ]);
  return [
    headline(status),
    api.problem?.en ?? (api.url && `The HTTP API is at ${api.url}, ${keys}.`),
    rows.length > 0 && table([['AGENT', 'APP', 'BOT', 'STATE'], ...rows]),
    stopped.length > 0 && `Channels are switched off for ${stopped.join(', ')}.`,
    ...pairings.filter((it) => it.inbox).map((it) => `The team’s Inbox goes to ${who(it)}.`),
    pairings.some(({ code }) => code) && 'Somebody asks to pair; see `troupe gateway pair`.',
  ]
    .filter(Boolean)
    .join('\n');
}

const report = (cli: Cli, status: GatewayStatus): void => cli.print(status, describe(status));

const switchChannels = (cli: Cli, profile: string, on: boolean): Promise<unknown> =>
  cli.call('config.set', { profile, values: { 'platforms.enabled': on ? null : false } });

async function run(cli: Cli): Promise<void> {
  const { promise: stopped, resolve: stop } = Promise.withResolvers<void>();
  cli.onInterrupt(stop);
  // Not a real signal, which on Windows would end the process with no chance to put its runs away.
  cli.on((event) => event.type === 'gateway.stop' && event.pid === process.pid && process.emit('SIGTERM'));
  const status = { ...(await cli.call('gateway.status', {})), running: true, pid: process.pid };
  cli.print(status, `${describe(status)}\nCtrl-C stops it; its tasks resume later.`);
  await stopped;
}

async function start(cli: Cli): Promise<void> {
  if (cli.namedProfile !== undefined) await switchChannels(cli, cli.namedProfile, true);
  report(cli, await startGateway(cli));
}

async function stop(cli: Cli): Promise<void> {
  const profile = cli.namedProfile;
  let text = `The channels of ${profile} are switched off.`;
  if (profile !== undefined) await switchChannels(cli, profile, false);
  else text = (await stopGateway(cli)) ? 'The gateway has stopped.' : 'No gateway was running.';
  cli.print(await cli.call('gateway.status', {}), text);
}

async function restart(cli: Cli): Promise<void> {
  if (cli.namedProfile === undefined) {
    await stopGateway(cli);
  } else {
    await switchChannels(cli, cli.namedProfile, false);
    // It answers once the bots have gone.
    await cli.call('gateway.status', {});
  }
  await start(cli);
}

const who = ({ name, user, platform, profile }: Pairing): string =>
  `${oneLine(name)} (${user}) on the ${PLATFORMS[platform].label} bot of ${profile}`;

async function pair(cli: Cli, code?: string): Promise<void> {
  if (code !== undefined) {
    const pairing = await cli.call('gateway.pair', { code });
    return cli.print(pairing, `Paired ${who(pairing)}.`);
  }
  const { pairings } = await cli.call('gateway.status', {});
  const shown = pairings.filter(({ profile }) => profile === (cli.namedProfile ?? profile));
  const rows = shown.map(({ profile, platform, user, name, code: pending, expiresAt }) => {
    const state = expiresAt ? `asks with ${pending} until ${localTime(expiresAt)}` : 'paired';
    return [profile, platform, user, name, state];
  });
  cli.print(
    shown,
    listing(
      ['AGENT', 'APP', 'USER', 'NAME', 'STATE'],
      rows,
      'Nobody is paired. Write to a bot, and it answers with a code.',
    ),
  );
}

async function unpair(cli: Cli, platform: Platform, user: string): Promise<void> {
  const pairing = await cli.call('gateway.unpair', { profile: await cli.profile(), platform, user });
  cli.print(pairing, `Removed ${who(pairing)}.`);
}

/** `chat` is an app, the id of a user or of their chat, or both with a colon between. */
function personAt(pairings: Pairing[], chat: string): Pairing {
  const [first, second] = pairings.filter(({ platform, user, chat: id }) =>
    [platform, ...[user, id].flatMap((it) => [it, `${platform}:${it}`])].some(
      (name) => name.toLowerCase() === chat.toLowerCase(),
    ),
  );
  if (first && !second) return first;
  const problem = `${first ? 'Several paired chats are' : 'No paired chat is'} called ${quoted(chat)}.`;
  throw new Error(`${problem} ${inboxChoices(pairings)}`);
}

function inboxChoices(pairings: Pairing[]): string {
  if (pairings.length === 0) return 'Write to a bot, and approve its code with `troupe gateway pair CODE`.';
  const commands = pairings.map(
    (it) => `\`troupe -p ${it.profile} gateway inbox ${it.platform}:${it.user}\` for ${oneLine(it.name)}`,
  );
  return `Run ${commands.join(', or ')}.`;
}

async function inbox(cli: Cli, chat: string | undefined, { off }: { off?: boolean }): Promise<void> {
  if (off && chat !== undefined) throw new Error('Name a chat or give --off, not both.');
  const { pairings, serving } = await cli.call('gateway.status', {});
  const paired = pairings.filter(({ profile, code }) => !code && profile === (cli.namedProfile ?? profile));
  const owner =
    off || chat !== undefined
      ? await cli.call('gateway.inbox', { to: chat === undefined ? null : personAt(paired, chat) })
      : pairings.find((it) => it.inbox);
  const text = owner
    ? `The team’s Inbox goes to ${who(owner)}${serving ? '' : ', while the app or `troupe gateway start` is running'}.`
    : `The team’s Inbox goes to no chat.${off ? '' : ` ${inboxChoices(paired)}`}`;
  cli.print({ inbox: owner ?? null }, text);
}

async function test(cli: Cli, platform: Platform): Promise<void> {
  const name = await cli.call('gateway.test', { profile: await cli.profile(), platform });
  cli.print({ name }, `${PLATFORMS[platform].label} knows the bot as ${oneLine(name)}.`);
}

async function key(cli: Cli): Promise<void> {
  const made = await cli.call('gateway.newKey', { profile: await cli.profile() });
  cli.print({ key: made }, made);
}

export function addGatewayCommands(program: Command): void {
  const gateway = program
    .command('gateway')
    .description('the team without windows, the HTTP API and chat apps');
  const verb = (name: string, description: string): Command => gateway.command(name).description(description);
  const app = (): Argument => new Argument('<app>').choices(PLATFORM_NAMES);

  verb('run', 'keep the team working until stopped').action(action(run, 'gateway'));
  verb('start', 'run it in the background; with -p, switch that agent’s channels on').action(action(start));
  verb('stop', 'stop it; with -p, switch only that agent’s channels off').action(action(stop));
  verb('restart', 'stop it, then start it').action(action(restart));
  verb('status', 'say whether it is running, and what listens').action(
    action(async (cli) => report(cli, await cli.call('gateway.status', {}))),
  );
  verb('pair [code]', 'approve a pairing code, or list who is paired').action(action(pair));
  verb('unpair', 'remove a user from an agent’s bot')
    .addArgument(app())
    .argument('<user>')
    .action(action(unpair));
  verb('inbox [chat]', 'send the whole team’s Inbox to a paired chat, such as telegram; or say where it goes')
    .option('--off', 'send it to no chat')
    .action(action(inbox));
  verb('test', 'check an agent’s bot token').addArgument(app()).action(action(test));
  verb('key', 'make and print a new HTTP API key for an agent').action(action(key));
}
