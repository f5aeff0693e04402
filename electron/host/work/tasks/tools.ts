// The tools that a task run has for its own card.
import type { HostTools } from '#host/runs/tool.ts';
import { addComment } from '#host/state/board/edit.ts';
import { sendBack } from '#host/state/board/review.ts';
import { blockTask } from '#host/state/board/steer.ts';
import { childrenOf, commentsOf, parentsOf, readTask, updateTask } from '#host/state/board/tasks.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import { markDelivered } from '#host/state/sessions/queue.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { Comment } from '#shared/board.ts';
import { verbatim } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import type { cardTools as declarations } from '#shared/tools/card.ts';
import { commentKey, describeComment, describeTask } from './briefs/brief.ts';
import { describeHandoff } from './briefs/handoff.ts';
import { pageOf, readBriefFile } from './briefs/overflow.ts';
import { asSeenFrom } from './briefs/workspace-files.ts';
import { ownTask } from './claim.ts';
import { completeTask } from './completion.ts';

export const cardTools: HostTools<typeof declarations, WorkContext> = {
  kanban_show(context, { task_id, file, offset }) {
    const { board, home } = context.host;
    const page = (text: string): ToolResult => ({
      text: pageOf(context.host, context.run.conversation, text, offset),
    });
    if (file) return page(readBriefFile(home, ownTask(context), file));
    const card = readTask(board, task_id || ownTask(context));
    const parents = parentsOf(board, card.id);
    const finished = [...parents.map((id) => readTask(board, id)), card].filter(
      ({ completedAt }) => completedAt,
    );
    const facts = {
      Status: card.status,
      Assignee: card.assignee,
      Parents: parents.join(', '),
      Children: childrenOf(board, card.id).join(', '),
    };
    const parts = [
      describeTask(card),
      Object.entries(facts)
        .map(([name, value]) => `${name}: ${value || 'none'}`)
        .join('\n'),
      ...finished.map((it) => describeHandoff(board, it)),
      ...commentsOf(board, card.id).map(describeComment),
    ];
    return page(asSeenFrom(context.run.owner.claim?.lease, parts.join('\n\n')));
  },

  kanban_complete: completeTask,

  kanban_request_changes(context, { reason }) {
    const { board, profiles } = context.host;
    const limit = profiles.team().kanban.review_limit;
    const [task, { conversation }] = [ownTask(context), context.run];
    sendBack(board, task, conversation.profile, reason, limit);
    const { id } = commentsOf(board, task).at(-1) as Comment;
    context.host.db.afterCommit(() => markDelivered(conversation, commentKey(id)));
    return { text: 'Your request has been passed on.' };
  },

  kanban_block(context, { reason }) {
    const { board } = context.host;
    const { profile, session } = context.run.conversation;
    const task = ownTask(context);
    blockTask(board, task, profile, verbatim(reason), { outcome: 'blocked', summary: reason });
    addItem(board, { kind: 'question', task, profile, session, message: reason, detail: {} });
    return { text: 'The task is blocked until a person answers.' };
  },

  kanban_heartbeat(context, { note = null }) {
    const { board } = context.host;
    const task = ownTask(context);
    updateTask(board, task, { note });
    recordEvent(board, task, 'heartbeat', context.run.conversation.profile, note);
    return { text: 'Noted.' };
  },

  kanban_comment(context, { task_id, body }) {
    const { conversation } = context.run;
    const own = task_id && !context.run.owner.claim ? task_id : ownTask(context);
    const comment = addComment(context.host.board, task_id || own, conversation.profile, body);
    // An agent need not be told what it has just said.
    context.host.db.afterCommit(() => markDelivered(conversation, commentKey(comment)));
    return { text: 'Commented.' };
  },
};
