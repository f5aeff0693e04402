import type { Handlers } from '#host/base/handlers.ts';
import { runKey } from '#host/runs/run.ts';
import { requireWorking } from '#host/runs/runtimes/probe.ts';
import { openItemIn, publicItem } from '#host/state/inbox/items.ts';
import { lastMessage, lastWords } from '#host/state/sessions/messages.ts';
import { readSession, updateSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { placeOf } from '#host/workspaces/targets/chat-target.ts';
import type { chatApi } from '#shared/api/chat.ts';
import { Refusal, unwrap } from '#shared/refusal.ts';
import { attachFile } from './attach.ts';
import { compactChat, retryTurn } from './revise.ts';
import { chatIn, sendToChat } from './send.ts';
import { isDue, startTurn, stopTurn } from './turns.ts';

export const chatHandlers: Handlers<typeof chatApi, WorkContext> = {
  'chat.send'(host, { text, images, ...to }, request) {
    if (!text && !images?.length) throw new Refusal('The text cannot be empty.', '消息不能为空。');
    return readSession(sendToChat(host, to, { text, images, origin: 'person' }, request));
  },

  'chat.attach'(host, { profile, session, place, name, data }) {
    const where = session ? placeOf(chatIn(host, profile, session)) : place;
    return attachFile(host, profile, where, name, Buffer.from(data, 'base64'));
  },

  'chat.retry': (host, { profile, session }) => retryTurn(host, chatIn(host, profile, session)),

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

  async 'chat.wait'(host, { profile, session }) {
    const conversation = chatIn(host, profile, session);
    if (isDue(host, conversation)) await startTurn(host, conversation);
    else await host.chats.turns.get(runKey(conversation))?.done;

    if (isDue(host, conversation)) {
      // A host that is leaving never answers: the client asks the next one, which goes on with the turn.
      if (host.leaving) await new Promise(() => {});
      if (host.released.has(profile)) {
        throw new Refusal(
          `${profile} was renamed or deleted during the turn.`,
          `${profile} 在回复途中被重命名或删除。`,
        );
      }
    }
    const last = lastMessage(conversation);
    const item = openItemIn(host.board, conversation);
    return {
      session: readSession(conversation),
      reply: lastWords(conversation),
      cutOff: last?.role === 'assistant' && last.cutOff === true,
      waitingOn: item ? publicItem(item) : null,
    };
  },

  'chat.stop': (host, { profile, session }) => stopTurn(host, chatIn(host, profile, session)),
};
