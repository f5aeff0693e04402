// An update from a chat app: once only, from a paired user, to the agent that its chat is routed to.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { once } from '#host/base/storage/idempotency.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import type { Address, BotId, Chat } from '#host/state/channels/bindings.ts';
import { itemOfMessage } from '#host/state/channels/offers.ts';
import { isPaired, requestPairing } from '#host/state/channels/pairings.ts';
import { openItemIn } from '#host/state/inbox/items.ts';
import { placeOf } from '#host/workspaces/targets/chat-target.ts';
import { commandMark } from '#shared/gateway.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { IncomingMessage, Update } from '../bots/adapter.ts';
import { botKey } from '../bots/bot.ts';
import type { GatewayContext } from '../gateway.ts';
import { routeOf } from '../routing.ts';
import { commandIn } from './commands.ts';
import { takeFiles } from './files.ts';
import { answerItem, pressButton } from './offers.ts';
import { tell } from './outbox.ts';
import { currentSession, enterSession } from './session.ts';

/** In a group a stranger gets no answer at all: a code there would be read by everybody. */
function turnAway(host: GatewayContext, address: Address, update: Update): void {
  const code = update.direct && update.kind === 'message' && requestPairing(host.db, address, update);
  if (!code) return;
  tell(host, address, {
    en: `I do not know you yet. Your pairing code is \`${code}\`, for the next hour. My owner can approve it on Troupe’s Channels page, or with \`troupe gateway pair ${code}\`.`,
    zh: `我还不认识你。你的配对码是 \`${code}\`，一小时内有效。我的主人可以在 Troupe 的“渠道”页面批准，或运行 \`troupe gateway pair ${code}\`。`,
  });
  host.emit({ type: 'gateway.changed' });
}

async function converse(
  host: GatewayContext,
  chat: Chat,
  message: IncomingMessage,
  key: string,
): Promise<void> {
  const { profile } = chat;
  const said = message.text.trim();
  if (!said && message.files.length === 0) return;
  const current = currentSession(host, chat);
  const place = current && placeOf(current);
  const command = commandIn(said);
  // What comes with /new opens the new conversation.
  const isForNext = command?.name === 'new';
  const { notes, images } = await takeFiles(host, profile, place, isForNext ? [] : message.files);
  const withFiles = (text: string): string => paragraphs(text, notes.join('\n'));
  if (command) {
    await command.run({
      host,
      chat,
      user: message.user,
      key,
      // A command's words go onto the board.
      text: command.text && maskSecrets(host.profiles, withFiles(command.text)),
    });
    if (isForNext) await converse(host, chat, { ...message, text: command.text, repliesTo: undefined }, key);
    return;
  }

  const item = message.repliesTo && itemOfMessage(host.db, chat, message.repliesTo);
  if (item) return answerItem(host, { ...chat, user: message.user }, item, withFiles(said));

  // Refuses before a session is begun when the agent cannot run.
  requireRuntime(host, profile);
  const { session } = enterSession(host, chat, message.user, said || (message.files[0]?.name ?? ''));
  const content = { text: withFiles(said), images: images.length > 0 ? images : undefined };
  await host.call('chat.send', { profile, session, ...content }, `${key}:send`);
  if (openItemIn(host.board, { profile, session })) {
    const mark = commandMark(chat.platform);
    tell(host, chat, {
      en: `That is noted, but the agent is still waiting for your decision. ${mark}status shows it again, and ${mark}stop drops it.`,
      zh: `已记下，但智能体仍在等你的决定。${mark}status 可再次查看，${mark}stop 可放弃。`,
    });
  }
}

export async function receive(host: GatewayContext, { bot, platform }: BotId, update: Update): Promise<void> {
  const address = { bot, platform, ...update.place };
  if (!isPaired(host.db, { bot, platform, user: update.user })) return turnAway(host, address, update);
  const key = `${botKey(address)}:${update.id}`;
  await once(host.db, key, async () => {
    try {
      if (update.kind === 'press') pressButton(host, { ...address, user: update.user }, update.value);
      else await converse(host, { ...address, profile: routeOf(host.profiles, address) }, update, key);
    } catch (error) {
      // Left unconfirmed, an update that always fails would hold up every one behind it.
      if (!(error instanceof Refusal)) host.fault(error);
      tell(host, address, phraseOf(error));
    }
  });
}
