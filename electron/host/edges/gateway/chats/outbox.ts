// Everything for a chat is stored here first, and stays until the platform has taken it.
import { setTimeout as sleep } from 'node:timers/promises';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Address } from '#host/state/channels/bindings.ts';
import { isOfferOpen, markOfferSent } from '#host/state/channels/offers.ts';
import type { OutboxMessage } from '#host/state/channels/outbox.ts';
import {
  deleteOutgoing,
  insertOutgoing,
  markPartsSent,
  nextOutgoing,
  waitingPlaces,
} from '#host/state/channels/outbox.ts';
import { answerOf, type Phrase } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { Adapter, Button } from '../bots/adapter.ts';
import { backoff, type Bot, botKey, showBot } from '../bots/bot.ts';
import { explain } from '../bots/platforms.ts';
import { split } from '../bots/split.ts';
import type { GatewayContext } from '../gateway.ts';
import { shownSettingsOf } from '../routing.ts';
import { type AgentFile, type HandedInFile, mediaIn, readFileToSend } from './files.ts';
import { followChat } from './moved.ts';

/** How long a message on its way may hold up a bot that is stopping. If it is cut off, it is sent again later. */
const PARTING_MS = 2000;

type Content =
  /** With `offer` it puts an Inbox item to the chat. */
  | { text: string; buttons?: Button[]; offer?: number }
  /** The message of an offer that is over. */
  | { text: string; closes: string }
  | { file: AgentFile | HandedInFile };

const CLOSED = { en: '✓ This no longer waits here.', zh: '✓ 这件事已不在这里等你处理。' };

export const inChatLanguage = (host: GatewayContext, phrase: Phrase): string =>
  phrase[shownSettingsOf(host.profiles).language];

async function deliver(
  host: GatewayContext,
  bot: Bot,
  adapter: Adapter,
  outgoing: OutboxMessage,
  content: Content,
): Promise<unknown> {
  if ('file' in content) {
    const file = await answerOf(() => readFileToSend(host.profiles, content.file));
    return file.ok
      ? adapter.sendFile(outgoing, file.value.name, file.value.content)
      : adapter.send(outgoing, split(inChatLanguage(host, file.error), adapter)[0] ?? '', []);
  }
  if ('closes' in content) {
    const marked = paragraphs(content.text, inChatLanguage(host, CLOSED));
    const fits = adapter.render(marked).length <= adapter.limit;
    return adapter.rewrite(outgoing, content.closes, fits ? marked : content.text);
  }
  const { buttons = [], offer } = content;
  const parts = split(content.text, adapter);
  for (const [index, text] of parts.entries().drop(outgoing.sent)) {
    bot.stop.signal.throwIfAborted();
    // What was answered while this waited its turn is not asked at all.
    if (offer && !isOfferOpen(host.db, offer)) break;
    const isLast = index === parts.length - 1;
    const message = await adapter.send(outgoing, text, isLast ? buttons : []);
    host.db.transaction(() => {
      markPartsSent(host.db, outgoing.id, index + 1);
      if (!offer || !isLast) return;
      markOfferSent(host.db, offer, message, text);
      if (!isOfferOpen(host.db, offer)) post(host, outgoing, { text, closes: message });
    });
  }
  return undefined;
}

async function sendAll(host: GatewayContext, bot: Bot, adapter: Adapter, to: Address): Promise<void> {
  const { signal } = bot.stop;
  let failures = 0;
  for (let outgoing; !signal.aborted && (outgoing = nextOutgoing(host.db, to));) {
    const content = JSON.parse(outgoing.content) as Content;
    try {
      await deliver(host, bot, adapter, outgoing, content);
      // While another chat is being written to, the problem may be that one's.
      if (bot.problem && bot.state === 'connected' && (failures > 0 || bot.sending.size === 1))
        showBot(host, bot, { problem: null });
    } catch (error) {
      if (signal.aborted) return;
      const failure = adapter.classify(error);
      if (failure.movedTo) return followChat(host, bot, outgoing.chat, failure.movedTo);
      const problem = explain(host.profiles, bot.platform, failure, error);
      if (failure.kind !== 'refused') {
        showBot(host, bot, { problem });
        await sleep(failure.waitMs ?? backoff(failures), undefined, { signal }).catch(() => {});
        failures += 1;
        continue;
      }
      // The person may have deleted the message that was to be closed.
      if (!('closes' in content)) showBot(host, bot, { problem });
      if ('file' in content) tell(host, outgoing, problem);
    }
    failures = 0;
    deleteOutgoing(host.db, outgoing.id);
  }
}

/** Sends what waits. Each chat gets its own in order, and waits out a rate limit by itself. */
export function flush(host: GatewayContext, bot: Bot): void {
  const { signal } = bot.stop;
  if (signal.aborted || !bot.adapter || bot.state !== 'connected') return;
  for (const to of waitingPlaces(host.db, bot)) {
    const place = `${to.chat}:${to.thread}`;
    if (bot.sending.has(place)) continue;
    const over = Promise.withResolvers<void>();
    const giveUp = (): void => void setTimeout(over.resolve, PARTING_MS).unref();
    signal.addEventListener('abort', giveUp);
    bot.sending.set(place, over.promise);
    sendAll(host, bot, bot.adapter, to)
      .finally(() => {
        signal.removeEventListener('abort', giveUp);
        bot.sending.delete(place);
        over.resolve();
      })
      // A message can come between the last look and here.
      .then(() => flush(host, bot))
      .catch(host.fault);
  }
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
