import type { chatApi } from '#shared/api/chat.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Handlers } from '../handlers.ts';
import { openItemIn } from '../inbox/items.ts';
import { runKey } from '../runs/run.ts';
import { lastWords } from '../sessions/messages.ts';
import { readSession } from '../sessions/sessions.ts';
import { chatIn, sendToChat } from './send.ts';
import { isDue, startTurn, stopTurn } from './turns.ts';

export const chatHandlers: Handlers<typeof chatApi> = {
  'chat.send': (host, { text, ...to }, request) =>
    readSession(sendToChat(host, to, { text, origin: 'person' }, request)),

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
    return {
      session: readSession(conversation),
      reply: lastWords(conversation),
      waitingOn: openItemIn(host.board, conversation) ?? null,
    };
  },

  async 'chat.stop'(host, { profile, session }) {
    await stopTurn(host, chatIn(host, profile, session));
    return null;
  },
};
