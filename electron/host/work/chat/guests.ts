// A mentioned agent's turn: what it can read, and how its answer reaches the chat that called it.
import { chatOfGuest, guestsOf } from '#host/state/channels/guests.ts';
import { findConversation } from '#host/state/context.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import {
  appendUser,
  lastMessage,
  lastWords,
  readMessagesFrom,
  turnStartOf,
} from '#host/state/sessions/messages.ts';
import { enqueue, markDelivered, wasDelivered } from '#host/state/sessions/queue.ts';
import { readSession, updateSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { chatTarget, placeOf } from '#host/workspaces/targets/chat-target.ts';
import { filesAt } from '#host/workspaces/targets/target.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Message } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';

export const guestsIn = (host: WorkContext, chat: Conversation): Conversation[] =>
  guestsOf(host.board, chat).flatMap((guest) => findConversation(host, guest) ?? []);

export const busyGuests = (host: WorkContext, chat: Conversation): Conversation[] =>
  guestsIn(host, chat).filter((guest) => readSession(guest).state !== 'idle');

export function chatThatCalled(host: WorkContext, guest: Conversation): Conversation | undefined {
  const chat = chatOfGuest(host.board, guest);
  return chat && findConversation(host, chat);
}

/** The folder of the chat that a guest answers in, which holds what was attached to it. Only one on this machine. */
export function folderOfCaller(host: WorkContext, guest: Conversation): string | undefined {
  const chat = chatThatCalled(host, guest);
  const target = chat && chatTarget(host.profiles, chat.profile, placeOf(chat));
  return target && filesAt(target) !== 'remote' ? target.workspace : undefined;
}

const isAnswer = (message: Message): boolean => message.role === 'assistant' && message.calls.length === 0;

/** Those since it last answered, or the person last spoke. */
function latestSteps(guest: Conversation): number[] {
  const turn = readMessagesFrom(guest, turnStartOf(guest).first, -1);
  return turn
    .slice(turn.slice(0, -1).findLastIndex(isAnswer) + 1)
    .flatMap((it) => (it.role === 'assistant' && it.calls.length > 0 ? it.id : []));
}

const wasStopped = (last: Message): boolean =>
  last.role === 'user' ? !last.compaction : !isAnswer(last) || last.stopped === true;

/** For any turn that ends. A guest's answer is passed on once, and does not wake the chat's own agent. */
export function passOnAnswer(host: WorkContext, guest: Conversation, error: Phrase | null): void {
  const chat = chatThatCalled(host, guest);
  const last = chat && lastMessage(guest);
  if (!chat || !last) return;
  const { profile, session } = guest;
  const words = lastWords(guest);
  const stopped = (!error && wasStopped(last)) || undefined;
  const messages = latestSteps(guest);
  const steps = messages.length > 0 ? { session, messages } : undefined;
  const key = `guest:${session}:${last.id}`;
  if (!(words || error || stopped || steps) || wasDelivered(chat, key)) return;
  const ending = stopped ? 'was stopped before it had finished' : 'answered here';
  const heading = `The agent ${profile}, whom the person mentioned, ${error ? 'could not finish' : ending}:`;
  const text = paragraphs(heading, error?.en ?? words);
  const content = { origin: 'runtime', text, guest: { profile, error, stopped, steps } } as const;
  chat.db.transaction(() => {
    markDelivered(chat, key);
    (readSession(chat).state === 'idle' ? appendUser : enqueue)(chat, content);
    updateSession(chat, {});
  });
}
