import type { inboxApi } from '#shared/api/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { readCard } from '../board/cards.ts';
import { approveCard, requestChanges } from '../board/review.ts';
import { unblockCard } from '../board/steer.ts';
import { startTurn } from '../chat/turns.ts';
import { revisePlan, startPlan } from '../goals/plan.ts';
import { isDrafted } from '../goals/records.ts';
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
    if (isDrafted(board, item.task)) startPlan(board, item.task);
    else approveCard(board, item.task, PERSON);
    return item;
  },

  'inbox.answer'(host, { id, text }) {
    const { board } = host;
    const item = requireOpenItem(board, id);
    const isPlan = item.task !== null && isDrafted(board, item.task);
    closeItem(board, id, text);
    if (item.task && isPlan) {
      revisePlan(board, item.task, text);
    } else if (item.task && item.kind === 'review') {
      requestChanges(board, item.task, PERSON, text);
    } else if (item.task) {
      // A subagent's item is open while its task still runs.
      if (readCard(board, item.task).status === 'running') return item;
      // An awaiting call gets the answer as its result; otherwise the agent hears it as a comment.
      unblockCard(board, item.task, PERSON, isAwaitedByCall(board, id) ? { answer: text } : { note: text });
    } else if (item.profile && item.session) {
      const conversation = conversationIn(host.sessions.of(item.profile), item.session);
      host.db.afterCommit(() => startTurn(host, conversation));
    }
    return item;
  },
};
