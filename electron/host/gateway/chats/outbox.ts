// Everything for a chat is stored here first, and stays until the platform has taken it.
import { setTimeout as sleep } from 'node:timers/promises';
import { answerOf, type Phrase } from '#shared/refusal.ts';
import type { Host } from '../../host.ts';
import { maskSecrets } from '../../secrets/mask.ts';
import type { Adapter, Button } from '../bots/adapter.ts';
import { backoff, type Bot, botKey, showBot } from '../bots/bot.ts';
import { explain } from '../bots/platforms.ts';
import { split } from '../bots/split.ts';
import { type Address, shownSettingsOf } from '../routing.ts';
import { type AgentFile, mediaIn, readAgentFile } from './files.ts';
import { followChat } from './moved.ts';

/** How long a message on its way may hold up a bot that is stopping. If it is cut off, it is sent again later. */
const PARTING_MS = 2000;

type Content = { text: string; buttons?: Button[] } | { file: AgentFile };

interface Letter extends Address {
  id: number;
  content: string;
  /** How many of its parts have gone. */
  sent: number;
}

export const inOwnWords = (host: Host, phrase: Phrase): string =>
  phrase[shownSettingsOf(host.profiles).language];

async function deliver(host: Host, bot: Bot, adapter: Adapter, letter: Letter): Promise<void> {
  const content = JSON.parse(letter.content) as Content;
  if ('file' in content) {
    const file = await answerOf(() => readAgentFile(host.profiles, content.file));
    if (file.ok) await adapter.sendFile(letter, file.value.name, file.value.content);
    else await adapter.send(letter, split(inOwnWords(host, file.error), adapter)[0] ?? '', []);
    return;
  }
  const parts = split(content.text, adapter);
  for (const [index, part] of parts.entries().drop(letter.sent)) {
    bot.stop.signal.throwIfAborted();
    await adapter.send(letter, part, index === parts.length - 1 ? (content.buttons ?? []) : []);
    host.db.run('UPDATE outbox SET sent = ? WHERE id = ?', index + 1, letter.id);
  }
}

const nextFor = (host: Host, { bot, platform }: Bot): Letter | undefined =>
  host.db.get('SELECT * FROM outbox WHERE bot = ? AND platform = ? ORDER BY id LIMIT 1', bot, platform);

async function sendAll(host: Host, bot: Bot, adapter: Adapter): Promise<void> {
  const { signal } = bot.stop;
  let failures = 0;
  for (let letter; !signal.aborted && (letter = nextFor(host, bot));) {
    try {
      await deliver(host, bot, adapter, letter);
      if (bot.problem && bot.state === 'connected') showBot(host, bot, { problem: null });
    } catch (error) {
      if (signal.aborted) return;
      const failure = adapter.classify(error);
      if (failure.movedTo) {
        followChat(host, bot, letter.chat, failure.movedTo);
        continue;
      }
      const problem = explain(host.profiles, bot.platform, failure, error);
      showBot(host, bot, { problem });
      if (failure.kind !== 'refused') {
        await sleep(failure.waitMs ?? backoff(failures++), undefined, { signal }).catch(() => {});
        continue;
      }
      if ('file' in (JSON.parse(letter.content) as Content)) tell(host, letter, problem);
    }
    failures = 0;
    host.db.run('DELETE FROM outbox WHERE id = ?', letter.id);
  }
}

/** Sends what waits, in order, unless that is already under way. */
export function flush(host: Host, bot: Bot): void {
  const { signal } = bot.stop;
  if (signal.aborted || !bot.adapter || bot.state !== 'connected' || bot.sending || !nextFor(host, bot))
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
    // A letter can come between the last look and here.
    .then(() => flush(host, bot))
    .catch(host.fault);
}

export function post(host: Host, to: Address, content: Content): void {
  host.db.run(
    'INSERT INTO outbox (bot, platform, guild, chat, thread, content) VALUES (@bot, @platform, @guild, @chat, @thread, @content)',
    { ...to, content: JSON.stringify(maskSecrets(host.profiles, content)) },
  );
  const bot = host.gateway.bots.get(botKey(to));
  if (bot) host.db.afterCommit(() => flush(host, bot));
}

/** Troupe's own words. */
export const tell = (host: Host, to: Address, phrase: Phrase): void =>
  post(host, to, { text: inOwnWords(host, phrase) });

/** An agent's words, then the files that they name. */
export function passOn(host: Host, to: Address, said: string, from: Omit<AgentFile, 'path'>): void {
  const { text, paths } = mediaIn(said);
  if (text) post(host, to, { text });
  for (const path of paths) post(host, to, { file: { ...from, path } });
}
