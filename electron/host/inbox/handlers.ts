import type { inboxApi } from '#shared/api/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { approveCall } from '../approvals/approve.ts';
import { approveCard, requestChanges } from '../board/review.ts';
import { revisePlan, startPlan } from '../goals/plan.ts';
import { isDrafted } from '../goals/records.ts';
import type { Handlers } from '../handlers.ts';
import { topUp } from '../usage/funding.ts';
import { digestOf, markSeen } from './digest.ts';
import { goOnAfter } from './go-on.ts';
import { closeItem, isAwaitedByCall, openItems, requireOpenItem } from './items.ts';
import { byUrgency } from './urgency.ts';

export const inboxHandlers: Handlers<typeof inboxApi> = {
  'inbox.list': ({ board }) => byUrgency(board, openItems(board)),
  'inbox.digest': ({ board }) => digestOf(board),
  'inbox.markSeen'({ board }, { until }) {
    markSeen(board, until);
    return null;
  },

  'inbox.topUp'(host, { id, amount }) {
    const item = requireOpenItem(host.board, id);
    topUp(host, item, amount);
    return item;
  },

  'inbox.approve'(host, { id, always = false }) {
    const { board } = host;
    const item = requireOpenItem(board, id);
    if (item.detail.approval) return approveCall(host, item, item.detail.approval, always);
    if (item.kind !== 'review' || !item.task) {
      throw new Refusal(
        `${id} asks for no approval. Answer it in the Inbox, or run: troupe inbox answer ${id} TEXT`,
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
    if (item.kind === 'budget') {
      throw new Refusal(
        `${id} waits for more budget. Give it some in the Inbox, or run: troupe inbox topup ${id} AMOUNT`,
        `${id} 在等待追加预算。请先追加预算。`,
      );
    }
    closeItem(board, id, text);
    if (item.task && isPlan) {
      revisePlan(board, item.task, text);
    } else if (item.task && item.kind === 'review') {
      requestChanges(board, item.task, PERSON, text);
    } else {
      // An awaiting call gets the answer as its result; otherwise the agent hears it as a comment.
      goOnAfter(host, item, PERSON, isAwaitedByCall(board, id) ? { answer: text } : { note: text });
    }
    return item;
  },
};
