// An edit removes a message with all that followed it, and with what those turns had set going.
import { forgetChildrenSince } from '#host/capabilities/subagents/stop.ts';
import { rewindTodos } from '#host/capabilities/todo/todos.ts';
import { stopProcessesSince } from '#host/runs/processes/processes.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessagesFrom, removeFrom } from '#host/state/sessions/messages.ts';
import { readSession, updateSession } from '#host/state/sessions/sessions.ts';
import { noteSpending } from '#host/state/usage/ledger.ts';
import type { WorkContext } from '#host/work/context.ts';
import { Refusal } from '#shared/refusal.ts';
import { titleOf } from '#shared/text.ts';
import { guestsIn } from './guests.ts';
import { usagesIn } from './replies.ts';
import { requireIdle } from './revise.ts';

/** A chat that is still named after that message gets `title`. */
export function takeBack(host: WorkContext, conversation: Conversation, id: number, title: string): void {
  for (const each of [conversation, ...guestsIn(host, conversation)]) requireIdle(each);
  const removed = readMessagesFrom(conversation, id, -1);
  const [message] = removed;
  if (message?.id !== id || message.role !== 'user' || message.origin !== 'person') {
    throw new Refusal(
      'That message of yours is no longer in the chat. Send the text as a new one.',
      '你的这条消息已不在对话中，请作为新消息发送。',
    );
  }
  if (readSession(conversation).title === titleOf(message.text)) updateSession(conversation, { title });
  removeFrom(conversation, id);
  noteSpending(conversation, usagesIn(removed));
  rewindTodos(conversation);
  forgetChildrenSince(host, conversation, message.createdAt);
  stopProcessesSince(host, conversation, message.createdAt);
}
