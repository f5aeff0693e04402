// Which bots should be running, and how each is kept connected until it is stopped.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { BotId } from '#host/state/channels/bindings.ts';
import type { BotStatus } from '#shared/api/gateway.ts';
import { type Answer, answerOf } from '#shared/refusal.ts';
import { receive } from '../chats/inbound.ts';
import { followChat } from '../chats/moved.ts';
import { flush } from '../chats/outbox.ts';
import { catchUp } from '../chats/relay.ts';
import type { GatewayContext } from '../gateway.ts';
import type { Access, Failure, Listener } from './adapter.ts';
import { backoff, type Bot, botKey, showBot } from './bot.ts';
import { explain, openAdapter } from './platforms.ts';
import { accessOf, listBots, lockBot } from './tokens.ts';

/** Null for a bot that is switched off. */
const setupOf = (profiles: Profiles, id: BotId): Promise<Answer<Access | null>> =>
  answerOf(() => {
    const { platforms } = profiles.settings(id.bot);
    return platforms.enabled && platforms[id.platform].enabled ? accessOf(profiles, id) : null;
  });

function startBot(host: GatewayContext, id: BotId, setup: Answer<Access | null>): void {
  if (setup.ok && !setup.value) return;
  const bot: Bot = {
    ...id,
    setup: JSON.stringify(setup),
    state: setup.ok ? 'connecting' : 'failed',
    name: null,
    problem: setup.ok ? null : setup.error,
    stop: new AbortController(),
    receiving: Promise.resolve(),
    sending: new Map(),
    typing: new Map(),
  };
  host.gateway.bots.set(botKey(id), bot);
  if (setup.ok && setup.value) keepConnected(host, bot, setup.value).catch(host.fault);
  host.emit({ type: 'gateway.changed' });
}

async function stopBot(host: GatewayContext, bot: Bot): Promise<void> {
  host.gateway.bots.delete(botKey(bot));
  bot.stop.abort();
  bot.typing.forEach(clearInterval);
  await Promise.all([bot.receiving, ...bot.sending.values()]);
  host.emit({ type: 'gateway.changed' });
}

export async function reviewBots(host: GatewayContext, serving: boolean): Promise<void> {
  const { profiles, gateway } = host;
  const ids = serving ? listBots(profiles) : [];
  const wanted = await Promise.all(ids.map(async (id) => ({ id, setup: await setupOf(profiles, id) })));
  const setups = new Map(wanted.map(({ id, setup }) => [botKey(id), JSON.stringify(setup)]));
  const stale = [...gateway.bots].filter(([key, bot]) => setups.get(key) !== bot.setup);
  await Promise.all(stale.map(([, bot]) => stopBot(host, bot)));
  for (const { id, setup } of wanted) if (!gateway.bots.has(botKey(id))) startBot(host, id, setup);
}

export const describeBots = ({ profiles, gateway }: GatewayContext): Promise<BotStatus[]> =>
  Promise.all(
    listBots(profiles).map(async (id): Promise<BotStatus> => {
      const which = { profile: id.bot, platform: id.platform };
      const live = gateway.bots.get(botKey(id));
      if (live) return { ...which, state: live.state, name: live.name, problem: live.problem };
      const setup = await setupOf(profiles, id);
      if (!setup.ok) return { ...which, state: 'failed', name: null, problem: setup.error };
      return { ...which, state: setup.value ? 'idle' : 'off', name: null, problem: null };
    }),
  );

/** A connection that has lasted this long was a good one, and its loss is no reason to wait. */
const STEADY_MS = 60_000;
const BAD_TOKEN_MS = 15 * 60_000;

function listenerFor(host: GatewayContext, bot: Bot): Listener {
  const { signal } = bot.stop;
  return {
    connected(name) {
      if (signal.aborted) return;
      showBot(host, bot, { state: 'connected', name, problem: null });
      catchUp(host, bot);
      flush(host, bot);
    },
    reconnecting() {
      if (!signal.aborted) showBot(host, bot, { state: 'connecting' });
    },
    async receive(update) {
      signal.throwIfAborted();
      const stored = receive(host, bot, update);
      bot.receiving = stored.catch(host.fault);
      await stored;
    },
    moved(from, to) {
      signal.throwIfAborted();
      followChat(host, bot, from, to);
    },
  };
}

async function connectOnce(host: GatewayContext, bot: Bot, access: Access): Promise<void> {
  const { signal } = bot.stop;
  const adapter = (bot.adapter ??= await openAdapter(bot.platform, access));
  signal.throwIfAborted();
  const unlock = lockBot(access);
  // At once, since the bot's successor does not wait for this connection to wind down.
  signal.addEventListener('abort', unlock);
  try {
    await adapter.listen(listenerFor(host, bot), signal);
  } finally {
    signal.removeEventListener('abort', unlock);
    unlock();
  }
}

export async function keepConnected(host: GatewayContext, bot: Bot, access: Access): Promise<void> {
  const { signal } = bot.stop;
  for (let failures = 0; !signal.aborted; failures += 1) {
    const began = Date.now();
    let failure: Failure | undefined;
    try {
      await connectOnce(host, bot, access);
      if (!signal.aborted) showBot(host, bot, { state: 'connecting' });
    } catch (error) {
      if (signal.aborted) return;
      failure = bot.adapter?.classify(error) ?? { kind: 'passing' };
      showBot(host, bot, { state: 'failed', problem: explain(host.profiles, bot.platform, failure, error) });
    }
    if (Date.now() - began > STEADY_MS) failures = 0;
    const waitMs = failure?.kind === 'token' ? BAD_TOKEN_MS : (failure?.waitMs ?? backoff(failures));
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}
