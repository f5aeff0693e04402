import type { Handlers } from '#host/base/handlers.ts';
import { acceptProposal } from '#host/capabilities/memory/proposals.ts';
import { costOfTask } from '#host/state/board/goals.ts';
import { approveTask, requestChanges } from '#host/state/board/review.ts';
import { digestOf, markDigestSeen } from '#host/state/inbox/digest.ts';
import {
  byUrgency,
  closeItem,
  isAwaitedByCall,
  type OpenItem,
  openItems,
  publicItem,
  requireOpenItem,
} from '#host/state/inbox/items.ts';
import { DROPPED } from '#host/state/inbox/proposals.ts';
import type { WorkContext } from '#host/work/context.ts';
import { revisePlan, startPlan } from '#host/work/goals/plan.ts';
import { answerMerge, approveMerge, denyMerge } from '#host/work/merges/answers.ts';
import { tryAgain } from '#host/work/schedules/failure.ts';
import { isOutage, tryProvidersNow } from '#host/work/tasks/dispatch/outages.ts';
import { inboxApi } from '#shared/api/inbox.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { approveCall, approvePaths, goOnAfter, topUp } from './answers.ts';
import { answerStranded } from './stranded.ts';

/** A handler that settles one open item and answers with it. */
const settling =
  <Params extends { id: string }>(settle: (host: WorkContext, item: OpenItem, params: Params) => void) =>
  (host: WorkContext, params: Params): InboxItem => {
    const item = requireOpenItem(host.board, params.id);
    settle(host, item, params);
    return publicItem(item);
  };

export const inboxHandlers: Handlers<typeof inboxApi, WorkContext> = {
  'inbox.list': ({ board }) => byUrgency(board, openItems(board)),
  'inbox.digest': ({ board }) => digestOf(board, (task) => costOfTask(board, task)),
  'inbox.markSeen': ({ board }, { until }) => markDigestSeen(board, until),

  'inbox.topUp': settling((host, item, { id, amount }) => {
    if (item.kind !== 'budget') throw new Refusal(`${id} is not about a budget.`, `${id} 与预算无关。`);
    topUp(host, item, amount);
  }),

  'inbox.approve': settling((host, item, { id, always = false, paths = false, projectPaths = false }) => {
    if (item.kind === 'approval' && (paths || projectPaths))
      return approvePaths(host, item, projectPaths ? 'project' : 'agent');
    if (item.kind === 'approval') return approveCall(host, item, always);
    if (item.kind === 'proposal') return acceptProposal(host, item);
    if (item.kind === 'merge') return approveMerge(host.board, item);
    if (item.kind === 'plan' && item.task) return startPlan(host.board, item.task);
    if (item.kind === 'review' && item.task) return approveTask(host.board, item.task, PERSON);
    throw new Refusal(
      `${id} asks for no approval. Answer it in the Inbox, or run: troupe inbox answer ${id} TEXT`,
      `${id} 不需要批准，请直接答复。`,
    );
  }),

  'inbox.deny': settling((host, item, { id, note = '' }) => {
    if (item.kind === 'proposal') return closeItem(host.board, id, DROPPED);
    if (item.kind === 'merge') return denyMerge(host.board, item);
    if (item.kind !== 'approval') {
      throw new Refusal(
        `${id} is a ${publicItem(item).kind}, which cannot be denied. Settle it in the Inbox, or run: troupe inbox list`,
        `${id} 不是审批请求，无法拒绝。`,
      );
    }
    closeItem(host.board, id, note);
    goOnAfter(host, item, PERSON, { answer: note ? `Denied: ${note}` : 'Denied' });
  }),

  'inbox.answer': settling((host, item, { id, text }) => {
    const { board } = host;
    if (item.kind === 'budget') {
      throw new Refusal(
        `${id} waits for more budget. Give it some in the Inbox, or run: troupe inbox topup ${id} AMOUNT`,
        `${id} 在等待追加预算。请先追加预算。`,
      );
    }
    if (item.kind === 'proposal') return acceptProposal(host, item, text);
    closeItem(board, id, text);
    if (item.kind === 'question' && item.task && item.detail.archivedParent)
      return answerStranded(board, item.task, item.detail.archivedParent, text);
    if (item.kind === 'merge') return answerMerge(board, item, text);
    if (item.kind === 'failure' && item.detail.schedule) return tryAgain(host, item.detail.schedule);
    if (isOutage(item)) return tryProvidersNow(host);
    if (item.kind === 'plan' && item.task) return revisePlan(board, item.task, text);
    if (item.kind === 'review' && item.task) return requestChanges(board, item.task, PERSON, text);
    // An awaiting call gets the answer as its result; otherwise the agent hears it as a comment.
    goOnAfter(host, item, PERSON, isAwaitedByCall(board, id) ? { answer: text } : { note: text });
  }),
};
