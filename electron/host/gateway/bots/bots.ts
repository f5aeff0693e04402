// Which bots should be running, and which are.
import type { BotStatus } from '#shared/api/gateway.ts';
import { type Answer, answerOf } from '#shared/refusal.ts';
import type { Host } from '../../host.ts';
import type { Profiles } from '../../profiles/profiles.ts';
import type { BotId } from '../routing.ts';
import type { Access } from './adapter.ts';
import { type Bot, botKey } from './bot.ts';
import { keepConnected } from './connection.ts';
import { accessOf, listBots } from './tokens.ts';

/** Null for a bot that is switched off. */
const setupOf = (profiles: Profiles, id: BotId): Promise<Answer<Access | null>> =>
  answerOf(() => {
    const { platforms } = profiles.settings(id.bot);
    return platforms.enabled && platforms[id.platform].enabled ? accessOf(profiles, id) : null;
  });

function startBot(host: Host, id: BotId, setup: Answer<Access | null>): void {
  if (setup.ok && !setup.value) return;
  const bot: Bot = {
    ...id,
    setup: JSON.stringify(setup),
    state: setup.ok ? 'connecting' : 'failed',
    name: null,
    problem: setup.ok ? null : setup.error,
    stop: new AbortController(),
    receiving: Promise.resolve(),
    typing: new Map(),
  };
  host.gateway.bots.set(botKey(id), bot);
  if (setup.ok && setup.value) keepConnected(host, bot, setup.value).catch(host.fault);
  host.emit({ type: 'gateway.changed' });
}

async function stopBot(host: Host, bot: Bot): Promise<void> {
  host.gateway.bots.delete(botKey(bot));
  bot.stop.abort();
  bot.typing.forEach(clearInterval);
  await Promise.all([bot.receiving, bot.sending]);
  host.emit({ type: 'gateway.changed' });
}

export async function reviewBots(host: Host, serving: boolean): Promise<void> {
  const { profiles, gateway } = host;
  const ids = serving ? listBots(profiles) : [];
  const wanted = await Promise.all(ids.map(async (id) => ({ id, setup: await setupOf(profiles, id) })));
  const setups = new Map(wanted.map(({ id, setup }) => [botKey(id), JSON.stringify(setup)]));
  const stale = [...gateway.bots].filter(([key, bot]) => setups.get(key) !== bot.setup);
  await Promise.all(stale.map(([, bot]) => stopBot(host, bot)));
  for (const { id, setup } of wanted) if (!gateway.bots.has(botKey(id))) startBot(host, id, setup);
}

export const describeBots = ({ profiles, gateway }: Host): Promise<BotStatus[]> =>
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
