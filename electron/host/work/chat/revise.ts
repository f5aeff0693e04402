// What a person may do to a chat between turns: ask again, go back to an earlier reply, or have it summarised.
import { requireRuntime } from '#host/runs/runtime.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { appendUser, lastMessage, readMessages, readMessagesFrom } from '#host/state/sessions/messages.ts';
import { readSession, updateSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { Refusal, refusalOf } from '#shared/refusal.ts';
import type { Message, Session } from '#shared/session.ts';
import { inMidTurn } from './changes.ts';
import { bringBack, keepAside, takeLastReply } from './replies.ts';
import { startTurn } from './turns.ts';

const summaryIn = (message: Message): { through: number } | undefined =>
  message.role === 'user' ? message.compaction : undefined;

export function requireIdle(conversation: Conversation): void {
  if (readSession(conversation).state !== 'idle') throw inMidTurn(conversation.profile);
}

/** `prepare` changes the history first. No tool call is made twice. */
function answerAgain(host: WorkContext, conversation: Conversation, prepare: () => void): void {
  requireIdle(conversation);
  requireRuntime(host, conversation.profile);
  conversation.db.transaction(() => {
    prepare();
    updateSession(conversation, { state: 'running', error: null });
  });
  host.db.afterCommit(() => void startTurn(host, conversation));
}

export const retryTurn = (host: WorkContext, conversation: Conversation, note?: string): void =>
  answerAgain(host, conversation, () => {
    const earlier = takeLastReply(conversation);
    if (note) appendUser(conversation, { text: note, origin: 'person' });
    keepAside(conversation, earlier);
  });

const GO_ON =
  'Your reply broke off, and the person asks you to go on. Continue from there, and repeat nothing.';

export const goOnWithTurn = (host: WorkContext, conversation: Conversation): void =>
  answerAgain(host, conversation, () => {
    const last = lastMessage(conversation);
    if (last?.role === 'assistant' && last.calls.length === 0 && (last.stopped || last.cutOff))
      appendUser(conversation, { text: GO_ON, origin: 'runtime' });
  });

export function returnToReply(conversation: Conversation, message: number, position: number): void {
  requireIdle(conversation);
  bringBack(conversation, message, position);
  updateSession(conversation, { error: null });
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
