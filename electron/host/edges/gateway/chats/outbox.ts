// Everything for a chat is stored here first, and stays until the platform has taken it.
import { setTimeout as sleep } from 'node:timers/promises';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Address } from '#host/state/channels/bindings.ts';
import type { OutboxMessage } from '#host/state/channels/outbox.ts';
import { deleteOutgoing, insertOutgoing, markPartsSent, nextOutgoing } from '#host/state/channels/outbox.ts';
import { answerOf, type Phrase } from '#shared/refusal.ts';
import type { Adapter, Button } from '../bots/adapter.ts';
import { backoff, type Bot, botKey, showBot } from '../bots/bot.ts';
import { explain } from '../bots/platforms.ts';
import { split } from '../bots/split.ts';
import type { GatewayContext } from '../gateway.ts';
import { shownSettingsOf } from '../routing.ts';
import { type AgentFile, mediaIn, readAgentFile } from './files.ts';
import { followChat } from './moved.ts';

/** How long a message on its way may hold up a bot that is stopping. If it is cut off, it is sent again later. */
const PARTING_MS = 2000;

type Content = { text: string; buttons?: Button[] } | { file: AgentFile };

export const inChatLanguage = (host: GatewayContext, phrase: Phrase): string =>
  phrase[shownSettingsOf(host.profiles).language];

async function deliver(
  host: GatewayContext,
  bot: Bot,
  adapter: Adapter,
  outgoing: OutboxMessage,
): Promise<void> {
  const content = JSON.parse(outgoing.content) as Content;
  if ('file' in content) {
    const file = await answerOf(() => readAgentFile(host.profiles, content.file));
    if (file.ok) await adapter.sendFile(outgoing, file.value.name, file.value.content);
    else await adapter.send(outgoing, split(inChatLanguage(host, file.error), adapter)[0] ?? '', []);
    return;
  }
  const parts = split(content.text, adapter);
  for (const [index, part] of parts.entries().drop(outgoing.sent)) {
    bot.stop.signal.throwIfAborted();
    await adapter.send(outgoing, part, index === parts.length - 1 ? (content.buttons ?? []) : []);
    markPartsSent(host.db, outgoing.id, index + 1);
  }
}

async function sendAll(host: GatewayContext, bot: Bot, adapter: Adapter): Promise<void> {
  const { signal } = bot.stop;
  let failures = 0;
  for (let outgoing; !signal.aborted && (outgoing = nextOutgoing(host.db, bot));) {
    try {
      await deliver(host, bot, adapter, outgoing);
      if (bot.problem && bot.state === 'connected') showBot(host, bot, { problem: null });
    } catch (error) {
      if (signal.aborted) return;
      const failure = adapter.classify(error);
      if (failure.movedTo) {
        followChat(host, bot, outgoing.chat, failure.movedTo);
        continue;
      }
      const problem = explain(host.profiles, bot.platform, failure, error);
      showBot(host, bot, { problem });
      if (failure.kind !== 'refused') {
        await sleep(failure.waitMs ?? backoff(failures++), undefined, { signal }).catch(() => {});
        continue;
      }
      if ('file' in (JSON.parse(outgoing.content) as Content)) tell(host, outgoing, problem);
    }
    failures = 0;
    deleteOutgoing(host.db, outgoing.id);
  }
}

/** Sends what waits, in order, unless that is already under way. */
export function flush(host: GatewayContext, bot: Bot): void {
  const { signal } = bot.stop;
  if (
    signal.aborted ||
    !bot.adapter ||
    bot.state !== 'connected' ||
    bot.sending ||
    !nextOutgoing(host.db, bot)
  )
    return;
  const over = Promise.withResolvers<void>();
  const giveUp = (): void => void setTimeout(over.resolve, PARTING_MS).unref();
  signal.addEventListener('abort', giveUp);
  bot.sending = over.promise;
  sendAll(host, bot, bot.adapter)
    .finally(() => {
      signal.removeEventListener('abort', giveUp);
      bot.sending = undefined;
      over.resolve();
    })
    // A message can come between the last look and here.
    .then(() => flush(host, bot))
    .catch(host.fault);
}

export function post(host: GatewayContext, to: Address, content: Content): void {
  insertOutgoing(host.db, to, maskSecrets(host.profiles, content));
  const bot = host.gateway.bots.get(botKey(to));
  if (bot) host.db.afterCommit(() => flush(host, bot));
}

/** Troupe's own words. */
export const tell = (host: GatewayContext, to: Address, phrase: Phrase): void =>
  post(host, to, { text: inChatLanguage(host, phrase) });

/** An agent's words, then the files that they name. */
export function passOn(host: GatewayContext, to: Address, said: string, from: Omit<AgentFile, 'path'>): void {
  const { text, paths } = mediaIn(said);
  if (text) post(host, to, { text });
  for (const path of paths) post(host, to, { file: { ...from, path } });
}
