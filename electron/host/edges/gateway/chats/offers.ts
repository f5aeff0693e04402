// Which chats an Inbox item is put to, and who may answer it there. It goes to the chat that it comes from, and to the
// one that has the team's Inbox. Both follow from the Inbox's own list, so what is settled anywhere closes everywhere.
import { chatBehind } from '#host/state/board/lineage.ts';
import { type Address, type Binding, bindingOf, isSameChat } from '#host/state/channels/bindings.ts';
import { inboxChat } from '#host/state/channels/inbox-chat.ts';
import { insertOffer, markOfferClosed, type Offer, openOffers } from '#host/state/channels/offers.ts';
import { type OpenItem, openItems } from '#host/state/inbox/items.ts';
import { parseAmount } from '#shared/budget.ts';
import { commandMark } from '#shared/gateway.ts';
import { Refusal } from '#shared/refusal.ts';
import type { GatewayContext } from '../gateway.ts';
import { requireReachable } from '../routing.ts';
import { buttonsOf, describeItem, inWordsOf, optionsOf } from './items.ts';
import { post, tell } from './outbox.ts';
import { sendHandedIn } from './results.ts';

/** A paired user, where they speak. */
export type Speaker = Address & { user: string };

function originOf({ db, board }: GatewayContext, { task, profile, session }: OpenItem): Binding | undefined {
  const at = task ? chatBehind(board, task) : profile && session && { profile, session };
  return at ? bindingOf(db, at) : undefined;
}

export const comesFrom = (host: GatewayContext, chat: Address, item: OpenItem): boolean =>
  isSameChat(chat, originOf(host, item));

export function ownsInbox({ db }: GatewayContext, speaker: Speaker): boolean {
  const inbox = inboxChat(db);
  return isSameChat(speaker, inbox) && speaker.user === inbox?.user;
}

export function offerItem(host: GatewayContext, to: Address, item: OpenItem): void {
  const origin = originOf(host, item);
  const isAtHome =
    !item.task && isSameChat(to, origin) && origin?.current === 1 && origin.thread === to.thread;
  host.db.transaction(() => {
    const text = describeItem(host, to, item, isAtHome);
    post(host, to, { text, buttons: buttonsOf(host, item), offer: insertOffer(host.db, to, item.id) });
  });
}

function closeOffer(host: GatewayContext, offer: Offer): void {
  markOfferClosed(host.db, offer.id);
  if (offer.message) post(host, offer, { text: offer.text, closes: offer.message });
}

/** Closes the offers of what is settled, and makes those that are due. */
export function followInbox(host: GatewayContext): void {
  const items = new Map(openItems(host.board).map((item) => [item.id, item]));
  const offers = Map.groupBy(openOffers(host.db), ({ item }) => item);
  const inbox = inboxChat(host.db);
  host.db.transaction(() => {
    for (const [item, made] of offers) if (!items.has(item)) made.forEach((offer) => closeOffer(host, offer));
    for (const item of items.values()) {
      const reached: Address[] = offers.get(item.id) ?? [];
      for (const to of [originOf(host, item), inbox]) {
        if (!to || reached.some((it) => isSameChat(it, to))) continue;
        reached.push(to);
        offerItem(host, to, item);
        if (item.kind === 'review' && item.task) sendHandedIn(host, to, item.task);
      }
    }
  });
}

/** For when the team's Inbox changes hands: each chat keeps only the items that come from it. */
export function withdrawTeamOffers(host: GatewayContext): void {
  const items = openItems(host.board);
  for (const offer of openOffers(host.db))
    if (!items.some((item) => item.id === offer.item && comesFrom(host, offer, item)))
      closeOffer(host, offer);
}

/** A chat decides only what has been put to it, and the one with the team's Inbox only through its owner. */
function requireOffered(host: GatewayContext, from: Speaker, id: string): OpenItem {
  const item = openItems(host.board).find((each) => each.id === id);
  const isOffered = openOffers(host.db).some((offer) => offer.item === id && isSameChat(from, offer));
  const isIntruder = isSameChat(from, inboxChat(host.db)) && !ownsInbox(host, from);
  if (item && isOffered && !isIntruder) {
    if (item.profile && host.profiles.has(item.profile)) requireReachable(host.profiles, item.profile);
    return item;
  }
  const mark = commandMark(from.platform);
  throw new Refusal(
    `That no longer waits for you. ${mark}status shows what does.`,
    `这件事已不再等你处理。${mark}status 可查看仍在等待的事。`,
  );
}

export function pressButton(host: GatewayContext, from: Speaker, value: string): void {
  const [id = '', index] = value.split(':');
  const option = optionsOf(requireOffered(host, from, id))[Number(index)];
  if (!option) return;
  host.db.transaction(() => {
    tell(host, from, { en: `✓ ${option.label.en}`, zh: `✓ ${option.label.zh}` });
    option.take(host, id);
  });
}

export function answerItem(host: GatewayContext, from: Speaker, id: string, text: string): void {
  const item = requireOffered(host, from, id);
  const { kind } = item;
  const words = inWordsOf(item);
  if (!words)
    throw new Refusal('That takes no words. Use its buttons.', '这件事不接受文字答复，请使用它的按钮。');
  const amount = kind === 'budget' ? parseAmount(text, item.detail.cap.unit) : undefined;
  if (!text || (kind === 'budget' && !amount)) {
    const command = `\`${commandMark(from.platform)}answer ${id}\``;
    throw new Refusal(`Write ${command} with ${words.en}.`, `请发送 ${command}，写上${words.zh}。`);
  }
  const done =
    kind === 'approval'
      ? { en: '✓ Denied, with your note', zh: '✓ 已拒绝，并附上了你的说明' }
      : { en: '✓ Passed on', zh: '✓ 已转达' };
  host.db.transaction(() => {
    tell(host, from, done);
    void (amount ? host.call('inbox.topUp', { id, amount }) : host.call('inbox.answer', { id, text }));
  });
}
