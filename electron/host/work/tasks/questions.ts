// A question about a finished task is one more turn of its conversation, in which nothing can be changed.
import type { Handlers } from '#host/base/handlers.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { findConversation } from '#host/state/context.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { enqueue, flushQueue, markDelivered, wasDelivered } from '#host/state/sessions/queue.ts';
import { readSession, storeValue, updateSession } from '#host/state/sessions/sessions.ts';
import { endOfTurn } from '#host/work/chat/turn-end.ts';
import { isAsked, startTurn, stopTurn } from '#host/work/chat/turns.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { questionApi } from '#shared/api/questions.ts';
import { isFinished } from '#shared/board.ts';
import { Refusal, refusalOf } from '#shared/refusal.ts';

const NOTE =
  'The person has a question about this work. Answer it in plain words, and do not hand anything in. For this answer you can only read.';

/** That of the agent who last worked on it. */
function conversationOf(host: WorkContext, id: string): Conversation {
  const { title } = readTask(host.board, id);
  const run = runsOf(host.board, id).findLast(({ role }) => role === 'work');
  const conversation = run && findConversation(host, run);
  if (conversation) return conversation;
  throw new Refusal(
    `There is nobody to ask about “${title}”: no agent worked on it, or that conversation has been deleted.`,
    `没有智能体能回答关于“${title}”的问题：它未被处理过，或那段对话已被删除。`,
  );
}

function requireHandedIn({ board }: WorkContext, id: string): void {
  const card = readTask(board, id);
  if (isFinished(card) || card.stage === 'review') return;
  throw new Refusal(
    `“${card.title}” is not finished. Comment on it instead: its agent reads that.`,
    `“${card.title}”尚未完成。请改为评论，它的智能体会看到。`,
  );
}

/** Before a task's run goes on in its conversation, and when the person says so. */
export async function stopAnswer(host: WorkContext, conversation: Conversation): Promise<void> {
  if (isAsked(conversation)) await stopTurn(host, conversation);
}

export const questionHandlers: Handlers<typeof questionApi, WorkContext> = {
  async 'task.ask'(host, { id, question }, request) {
    requireHandedIn(host, id);
    // The run that handed it in may still be ending.
    const run = runsOf(host.board, id).findLast(({ role }) => role === 'work');
    await (run && host.dispatch.jobs.get(run.id)?.done);
    return () => {
      requireHandedIn(host, id);
      const conversation = conversationOf(host, id);
      requireRuntime(host, conversation.profile);
      conversation.db.transaction(() => {
        if (wasDelivered(conversation, request)) return;
        markDelivered(conversation, request);
        const isFirst = !isAsked(conversation);
        if (isFirst) enqueue(conversation, { origin: 'runtime', text: NOTE });
        enqueue(conversation, { origin: 'person', text: question });
        if (isFirst) flushQueue(conversation);
        storeValue(conversation, 'asked', true);
        updateSession(conversation, { state: 'running', error: null });
      });
      host.db.afterCommit(() => void startTurn(host, conversation));
      return readSession(conversation);
    };
  },

  async 'task.answer'(host, { id }) {
    const { session, reply } = await endOfTurn(host, conversationOf(host, id));
    if (session.error) throw refusalOf(session.error);
    if (reply) return { answer: reply };
    throw new Refusal(
      `${session.profile} stopped before it had answered.`,
      `${session.profile} 尚未回答就停下了。`,
    );
  },

  'task.stopAnswer': (host, { id }) => stopAnswer(host, conversationOf(host, id)),
};
