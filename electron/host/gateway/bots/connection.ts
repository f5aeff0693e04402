// Keeps one bot connected until it is stopped.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../host.ts';
import { receive } from '../chats/inbound.ts';
import { followChat } from '../chats/moved.ts';
import { flush } from '../chats/outbox.ts';
import { catchUp } from '../chats/relay.ts';
import type { Access, Failure, Listener } from './adapter.ts';
import { backoff, type Bot, showBot } from './bot.ts';
import { explain, openAdapter } from './platforms.ts';
import { lockBot } from './tokens.ts';

/** A connection that has lasted this long was a good one, and its loss is no reason to wait. */
const STEADY_MS = 60_000;
const BAD_TOKEN_MS = 15 * 60_000;

function listenerFor(host: Host, bot: Bot): Listener {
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

async function connectOnce(host: Host, bot: Bot, access: Access): Promise<void> {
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

export async function keepConnected(host: Host, bot: Bot, access: Access): Promise<void> {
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
