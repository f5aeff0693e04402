// Waiting for a turn, as a command does.
import { runKey } from '#host/runs/run.ts';
import { openItemIn, publicItem } from '#host/state/inbox/items.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { lastMessage, lastWords, readMessagesFrom, turnStartOf } from '#host/state/sessions/messages.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { TurnEnd } from '#shared/api/chat.ts';
import { guestWords } from '#shared/mentions.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Message } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';
import { guestsIn } from './guests.ts';
import { isDue, startTurn } from './turns.ts';

async function untilOver(host: WorkContext, conversation: Conversation): Promise<void> {
  const { profile } = conversation;
  if (isDue(host, conversation)) await startTurn(host, conversation);
  else await host.chats.turns.get(runKey(conversation))?.done;
  if (!isDue(host, conversation)) return;
  // A host that is leaving never answers: the client asks the next one, which goes on with the turn.
  if (host.leaving) await new Promise(() => {});
  if (host.released.has(profile)) {
    throw new Refusal(
      `${profile} was renamed or deleted during the turn.`,
      `${profile} 在回复途中被重命名或删除。`,
    );
  }
}

function answerIn(message: Message, own: string): string | undefined {
  if (message.role === 'assistant') return message.calls.length === 0 ? `${own}: ${message.text}` : undefined;
  return message.guest && `${message.guest.profile}: ${guestWords(message)}`;
}

export async function endOfTurn(host: WorkContext, conversation: Conversation): Promise<TurnEnd> {
  const speakers = [...guestsIn(host, conversation), conversation];
  for (const speaker of speakers) await untilOver(host, speaker);
  const last = lastMessage(conversation);
  const item = speakers.map((speaker) => openItemIn(host.board, speaker)).findLast(Boolean);
  const session = readSession(conversation);
  const turn = speakers.length > 1 ? readMessagesFrom(conversation, turnStartOf(conversation).first, -1) : [];
  const guests = turn.flatMap((it) => (it.role === 'user' && it.guest) || []);
  return {
    session: { ...session, error: session.error ?? guests.find(({ error }) => error)?.error ?? null },
    reply:
      guests.length > 0
        ? paragraphs(...turn.map((it) => answerIn(it, session.profile)))
        : lastWords(conversation),
    cutOff: last?.role === 'assistant' && last.cutOff === true,
    waitingOn: item ? publicItem(item) : null,
  };
}
