import type { inboxApi } from '#shared/api/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { approveCard, requestChanges } from '../board/review.ts';
import { unblockCard } from '../board/steer.ts';
import { startTurn } from '../chat/turns.ts';
import type { Handlers } from '../handlers.ts';
import { conversationIn } from '../sessions/sessions.ts';
import { closeItem, isAwaitedByCall, openItems, requireOpenItem } from './items.ts';

export const inboxHandlers: Handlers<typeof inboxApi> = {
  'inbox.list': (host) => openItems(host.board),

  'inbox.approve'({ board }, { id }) {
    const item = requireOpenItem(board, id);
    if (item.kind !== 'review' || !item.task) {
      throw new Refusal(
        `${id} asks for no approval. Answer it with: troupe inbox answer ${id} TEXT`,
        `${id} 不需要批准，请直接答复。`,
      );
    }
    approveCard(board, item.task, PERSON);
    return item;
  },

  'inbox.answer'(host, { id, text }) {
    const { board } = host;
    const item = requireOpenItem(board, id);
    closeItem(board, id, text);
    if (item.task && item.kind === 'review') {
      requestChanges(board, item.task, PERSON, text);
    } else if (item.task) {
      // An awaiting call gets the answer as its result; otherwise the agent hears it as a comment.
      unblockCard(board, item.task, PERSON, isAwaitedByCall(board, id) ? { answer: text } : { note: text });
    } else if (item.profile && item.session) {
      const conversation = conversationIn(host.sessions.of(item.profile), item.session);
      host.db.afterCommit(() => startTurn(host, conversation));
    }
    return item;
  },
};
