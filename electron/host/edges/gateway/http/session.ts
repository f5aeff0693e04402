// Which chat a request goes on with. OpenAI's clients send the whole history each time and name no session, so a
// chat is found again by the digest of what its client has seen, and keeps its tool results and its cached prefix.
import { hash } from 'node:crypto';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { appendEarlier, type Earlier } from '#host/state/sessions/messages.ts';
import { deliveredTo, forgetDelivery, markDelivered } from '#host/state/sessions/queue.ts';
import { conversationIn, createSession, storeValue } from '#host/state/sessions/sessions.ts';
import { titleOf } from '#shared/text.ts';
import type { Said } from './messages.ts';

export const digestOf = (user: string, seen: Said[]): string =>
  `api:${hash('sha256', JSON.stringify([user, seen.map(({ role, text, images }) => [role, text, images])]))}`;

function asStored({ role, ...content }: Said): Earlier {
  if (role === 'assistant')
    return { role, text: content.text, reasoning: '', provider: '', model: '', usage: null };
  if (role === 'user') return { role, ...content, origin: 'person' };
  const from = role === 'tool' ? 'A result from' : 'Instructions from';
  const text = `${from} the program that calls you:\n\n${content.text}`;
  return { role: 'user', ...content, text, origin: 'runtime' };
}

function begin(history: History, earlier: Said[], latest: Said): Conversation {
  const first = earlier.find(({ role }) => role === 'user') ?? latest;
  const title = `API: ${titleOf(history.mask(first.text) || 'Image')}`;
  const conversation = createSession(history, { title, source: 'chat', task: null });
  appendEarlier(conversation, history.mask(earlier.map(asStored)));
  return conversation;
}

/** Each digest finds its chat only once. A client that repeats a request wants a new answer, in a new chat. */
export function sessionFor(
  history: History,
  { key, named }: { key: string; named: boolean },
  earlier: Said[],
  latest: Said,
): Conversation {
  return history.db.transaction(() => {
    const [known] = deliveredTo(history, key);
    const conversation = known ? conversationIn(history, known) : begin(history, earlier, latest);
    storeValue(conversation, 'overHttp', true);
    forgetDelivery(conversation, key);
    if (named) markDelivered(conversation, key);
    return conversation;
  });
}
