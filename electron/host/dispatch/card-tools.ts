// The tools that a task run has for its own card.
import { Refusal, verbatim } from '#shared/refusal.ts';
import type { cardTools as declarations } from '#shared/tools/card.ts';
import { recordEvent } from '../board/board.ts';
import { childrenOf, commentsOf, parentsOf, readCard, updateCard } from '../board/cards.ts';
import { addComment } from '../board/edit.ts';
import { approveCard, handIn, sendBack } from '../board/review.ts';
import { isLive } from '../board/run-records.ts';
import { blockCard } from '../board/steer.ts';
import { addItem } from '../inbox/items.ts';
import { markDelivered } from '../sessions/queue.ts';
import type { CallContext, HostTools } from '../tools/host-tool.ts';
import { commentKey, describeCard, describeComment, unheardComments } from './brief.ts';
import { describeHandoff } from './handoff.ts';
import { asSeenFrom } from './workspace-files.ts';

/** The card of the run that is asking. Only its live run may act for a card. */
export function ownCard({ host, run }: CallContext): string {
  const { card } = run.owner;
  if (card && isLive(host.board, card.run)) return card.task;
  if (!card)
    throw new Refusal(
      'You have no task of your own here. Give a task_id.',
      '这里没有你自己的任务，请提供 task_id。',
    );
  throw new Refusal('This run no longer holds its task.', '这次运行已不再负责该任务。');
}

export const cardTools: HostTools<typeof declarations> = {
  kanban_show(context, { task_id }) {
    const { board } = context.host;
    const card = readCard(board, task_id || ownCard(context));
    const parents = parentsOf(board, card.id);
    const finished = [...parents.map((id) => readCard(board, id)), card].filter(
      ({ completedAt }) => completedAt,
    );
    const facts = {
      Status: card.status,
      Assignee: card.assignee,
      Parents: parents.join(', '),
      Children: childrenOf(board, card.id).join(', '),
    };
    const parts = [
      describeCard(card),
      Object.entries(facts)
        .map(([name, value]) => `${name}: ${value || 'none'}`)
        .join('\n'),
      ...finished.map((it) => describeHandoff(board, it)),
      ...commentsOf(board, card.id).map(describeComment),
    ];
    return { text: asSeenFrom(context.run.owner.stay, parts.join('\n\n')) };
  },

  kanban_complete(context, { summary, metadata }) {
    const { host, run } = context;
    const { conversation } = run;
    const task = ownCard(context);
    if (
      unheardComments(host.board, task, conversation).some(({ author }) => author !== conversation.profile)
    ) {
      return {
        text: 'Not finished yet: a comment has just arrived. Read it, then finish again.',
        isError: true,
      };
    }
    if (run.owner.card?.role === 'review') {
      approveCard(host.board, task, conversation.profile, summary, {
        outcome: 'completed',
        summary,
        metadata,
      });
      return { text: 'You approved the work. The task is done.' };
    }
    const reviewer = handIn(host.board, task, conversation.profile, summary, {
      outcome: 'completed',
      summary,
      metadata,
      artifacts: run.owner.stay?.artifacts,
    });
    return { text: reviewer ? 'The work has gone to its reviewer.' : 'The task is done.' };
  },

  kanban_request_changes(context, { reason }) {
    const { board, profiles } = context.host;
    const limit = profiles.team().kanban.review_limit;
    sendBack(board, ownCard(context), context.run.conversation.profile, reason, limit);
    return { text: 'Your request has been passed on.' };
  },

  kanban_block(context, { reason }) {
    const { board } = context.host;
    const { profile, session } = context.run.conversation;
    const task = ownCard(context);
    blockCard(board, task, profile, verbatim(reason), { outcome: 'blocked', summary: reason });
    addItem(board, { kind: 'question', task, profile, session, message: reason });
    return { text: 'The task is blocked until a person answers.' };
  },

  kanban_heartbeat(context, { note = null }) {
    const { board } = context.host;
    const task = ownCard(context);
    updateCard(board, task, { note });
    recordEvent(board, task, 'heartbeat', context.run.conversation.profile, note);
    return { text: 'Noted.' };
  },

  kanban_comment(context, { task_id, body }) {
    const { conversation } = context.run;
    const own = task_id && !context.run.owner.card ? task_id : ownCard(context);
    const comment = addComment(context.host.board, task_id || own, conversation.profile, body);
    // An agent need not be told what it has just said.
    context.host.db.afterCommit(() => markDelivered(conversation, commentKey(comment)));
    return { text: 'Commented.' };
  },
};
