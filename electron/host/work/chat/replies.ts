// A reply that the person has another try at is kept on the message before it, and can be brought back.
import type { Conversation } from '#host/state/sessions/histories.ts';
import {
  appendReply,
  lastMessage,
  lastReplyId,
  readMessagesFrom,
  removeFrom,
  storeReplaced,
  turnStartOf,
} from '#host/state/sessions/messages.ts';
import { noteSpending } from '#host/state/usage/ledger.ts';
import type { Usage } from '#shared/model.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Message, Reply } from '#shared/session.ts';

export const usagesIn = (messages: Message[]): Usage[] =>
  messages
    .flatMap((it) => [it.role === 'assistant' ? it : it.compaction, ...(it.replaced ?? [])])
    .flatMap((reply) => reply?.usage ?? []);

/** Removes the reply that the chat ends with, if it does, and any summary that was made since. */
export function takeLastReply(conversation: Conversation): Reply | undefined {
  const [last, ...later] = readMessagesFrom(conversation, lastReplyId(conversation) ?? 0, -1);
  if (last?.role !== 'assistant' || last.calls.length > 0) return undefined;
  if (!later.every((it) => it.role === 'user' && it.compaction)) return undefined;
  const { id, role: _role, createdAt: _at, replaced: _replaced, ...reply } = last;
  removeFrom(conversation, id);
  noteSpending(conversation, usagesIn(later));
  return reply;
}

export function keepAside(conversation: Conversation, reply: Reply | undefined): void {
  const before = lastMessage(conversation);
  if (before && reply) storeReplaced(conversation, before.id, [...(before.replaced ?? []), reply]);
}

/** In place of the last reply, which is kept aside in its turn. Tool calls that have run since stay. */
export function bringBack(conversation: Conversation, id: number, position: number): void {
  const [message] = readMessagesFrom(conversation, id, 1);
  const { replaced = [] } = message?.id === id ? message : {};
  const reply = replaced[position];
  if (!reply || id < turnStartOf(conversation).first) {
    throw new Refusal(
      'The chat has moved on since that reply. Copy its text instead.',
      '对话已在那条回复之后继续。请改为复制它的内容。',
    );
  }
  conversation.db.transaction(() => {
    storeReplaced(conversation, id, replaced.toSpliced(position, 1));
    keepAside(conversation, takeLastReply(conversation));
    appendReply(conversation, reply, () => '');
  });
}

/** For a turn that ends: if it was another try and has brought nothing, the earlier reply stands. */
export function undoEmptyRetry(conversation: Conversation): void {
  const from = Math.max(lastReplyId(conversation) ?? 0, turnStartOf(conversation).first);
  const unanswered = readMessagesFrom(conversation, from, -1).findLast(({ replaced }) => replaced?.length);
  if (unanswered?.replaced) bringBack(conversation, unanswered.id, unanswered.replaced.length - 1);
}
