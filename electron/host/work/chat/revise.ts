// What a person may do to a chat between turns: take a message back, ask again, or have it summarised.
import { requireRuntime } from '#host/runs/runtime.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessages, readMessagesFrom, removeFrom } from '#host/state/sessions/messages.ts';
import { readSession, updateSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { Refusal, refusalOf } from '#shared/refusal.ts';
import type { Message, Session } from '#shared/session.ts';
import { guestsIn } from './guests.ts';
import { startTurn } from './turns.ts';

const summaryIn = (message: Message): { through: number } | undefined =>
  message.role === 'user' ? message.compaction : undefined;

function requireIdle(conversation: Conversation): void {
  if (readSession(conversation).state === 'idle') return;
  throw new Refusal(
    `${conversation.profile} is in the middle of a turn. Let it finish, or stop it first.`,
    `${conversation.profile} 还在回复中。请等它结束，或先停止。`,
  );
}

/** Removes one of the person's messages with all that followed it, for another to take its place. */
export function takeBack(host: WorkContext, conversation: Conversation, id: number): void {
  for (const each of [conversation, ...guestsIn(host, conversation)]) requireIdle(each);
  const message = readMessages(conversation).find((each) => each.id === id);
  if (message?.role !== 'user' || message.origin !== 'person') {
    throw new Refusal(
      'That message of yours is no longer in the chat. Send the text as a new one.',
      '你的这条消息已不在对话中，请作为新消息发送。',
    );
  }
  removeFrom(conversation, id);
}

/** Goes on with a turn that failed or was stopped, or replaces the last reply. No tool call is made twice. */
export function retryTurn(host: WorkContext, conversation: Conversation): void {
  requireIdle(conversation);
  requireRuntime(host, conversation.profile);
  const last = readMessages(conversation).findLast((message) => !summaryIn(message));
  conversation.db.transaction(() => {
    if (last?.role === 'assistant' && last.calls.length === 0) removeFrom(conversation, last.id);
    updateSession(conversation, { state: 'running', error: null });
  });
  host.db.afterCommit(() => void startTurn(host, conversation));
}

export async function compactChat(host: WorkContext, conversation: Conversation): Promise<Session> {
  requireIdle(conversation);
  const { profile } = conversation;
  if (!host.features.runtimeOf(host.profiles, profile).capabilities.compacts) {
    throw new Refusal(
      `${profile} shortens its own conversations when it needs to.`,
      `${profile} 会在需要时自行压缩对话。`,
    );
  }
  const messages = readMessages(conversation);
  const through = messages.map(summaryIn).findLast(Boolean)?.through ?? 0;
  // The first message and the last are always sent whole.
  const between = messages.filter((message) => !summaryIn(message)).slice(1, -1);
  if (!between.some(({ id }) => id > through)) {
    throw new Refusal(
      'There is nothing to compact: the chat is as short as it can be.',
      '没有可压缩的内容：这段对话已经足够短。',
    );
  }
  await startTurn(host, conversation, { compacts: true });
  const session = readSession(conversation);
  if (!session.error) {
    if (readMessagesFrom(conversation, (messages.at(-1)?.id ?? 0) + 1, 1).some(summaryIn)) return session;
    throw new Refusal('The chat was stopped before its summary was written.', '摘要尚未写完，对话已被停止。');
  }
  // The chat is as good as it was, so the failure is told to the caller alone.
  updateSession(conversation, { error: null });
  throw refusalOf(session.error);
}
