import type { Handlers } from '#host/base/handlers.ts';
import { requireWorking } from '#host/runs/runtimes/probe.ts';
import { guestSessionsOf } from '#host/state/channels/guests.ts';
import { conversationAt } from '#host/state/context.ts';
import { hasLatestChatFailed, readSession, updateSession } from '#host/state/sessions/sessions.ts';
import { spendingOf, sumOf } from '#host/state/usage/ledger.ts';
import type { WorkContext } from '#host/work/context.ts';
import { placeOf } from '#host/workspaces/targets/chat-target.ts';
import type { chatApi } from '#shared/api/chat.ts';
import { Refusal, unwrap } from '#shared/refusal.ts';
import { attachFile } from './attach.ts';
import { prepareChat } from './chat-workers.ts';
import { busyGuests, guestsIn } from './guests.ts';
import { calledBy, callGuests } from './mentions.ts';
import { compactChat, goOnWithTurn, retryTurn, returnToReply } from './revise.ts';
import { chatIn, sendToChat } from './send.ts';
import { endOfTurn } from './turn-end.ts';
import { stopTurn } from './turns.ts';

export const chatHandlers: Handlers<typeof chatApi, WorkContext> = {
  'chat.send'(host, { text, images, callsMentioned, ...to }, request) {
    if (!text && !images?.length) throw new Refusal('The text cannot be empty.', '消息不能为空。');
    const mentions = callsMentioned ? calledBy(host, to.profile, text) : undefined;
    const content = { text, images, origin: 'person', mentions } as const;
    const chat = sendToChat(host, to, content, request);
    callGuests(host, chat, content, request);
    return readSession(chat);
  },

  'chat.prepare': (host, { profile }) => prepareChat(host, profile),

  'chat.attach'(host, { profile, session, place, name, data }) {
    const where = session ? placeOf(chatIn(host, profile, session)) : place;
    return attachFile(host, profile, where, name, Buffer.from(data, 'base64'));
  },

  'chat.retry': (host, { profile, session, note }) => retryTurn(host, chatIn(host, profile, session), note),

  'chat.goOn': (host, { profile, session }) => goOnWithTurn(host, chatIn(host, profile, session)),

  'chat.useReply': (host, { profile, session, message, position }) =>
    returnToReply(chatIn(host, profile, session), message, position),

  'chat.spending'(host, at) {
    const chat = conversationAt(host, at);
    return [chat, ...guestsIn(host, chat)].map(spendingOf).reduce(sumOf);
  },

  'chat.failing': ({ sessions, board }) =>
    sessions
      .existing()
      .filter((name) => hasLatestChatFailed(sessions.of(name), guestSessionsOf(board, name))),

  'chat.compact': (host, { profile, session }) => compactChat(host, chatIn(host, profile, session)),

  async 'chat.models'(host, { profile }) {
    const { profiles, workers } = host;
    if (profiles.settings(profile).runtime.name) {
      const { options } = await requireWorking(host, profile);
      return options.find(({ category }) => category === 'model')?.choices.map(({ value }) => value) ?? [];
    }
    const [own] = profiles.endpoints(profile);
    return own ? unwrap(await workers.borrow((worker) => worker.listModels(own))) : [];
  },

  'chat.setModel': (host, { profile, session, model }) =>
    updateSession(chatIn(host, profile, session), { model }),

  'chat.wait': (host, { profile, session }) => endOfTurn(host, chatIn(host, profile, session)),

  'chat.guests': (host, at) => busyGuests(host, conversationAt(host, at)).map(readSession),

  async 'chat.stop'(host, { profile, session }) {
    const chat = chatIn(host, profile, session);
    await Promise.all([chat, ...busyGuests(host, chat)].map((each) => stopTurn(host, each)));
  },
};
