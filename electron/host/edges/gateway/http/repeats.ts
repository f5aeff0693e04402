// Clients send a request again by themselves, after a server's error or a lost connection. Once a tool has run, neither
// may have the agent start over.
import { withLock } from '#host/base/utils/lock.ts';
import { nextSlice } from '#host/base/utils/slices.ts';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { lastMessage, readMessagesFrom } from '#host/state/sessions/messages.ts';
import { deliveredTo, forgetDelivery, markDelivered } from '#host/state/sessions/queue.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { GatewayContext } from '../gateway.ts';
import { FailedAfterTools } from './errors.ts';
import { type Format, playInFormat } from './format.ts';
import type { Said } from './messages.ts';
import { playTurn, type TurnResult } from './turn.ts';

/** The same words after this long are a new request. */
const REPEAT_MS = 10 * 60_000;

const AGAIN = {
  origin: 'runtime',
  text: 'The caller lost its connection, and has sent the same message again. Go on from where you were, repeat nothing that is done, and give your whole answer.',
} as const;

/** The chats whose caller is still there. Another caller may well send the same words meanwhile. */
const attended = new Set<string>();

/** The chat in which this very request was under way when its connection, or the host, went. */
export const unansweredChat = (history: History, request: string): Conversation | undefined =>
  deliveredTo(history, request)
    .map((session) => ({ ...history, session }))
    .find((chat) => !attended.has(chat.session) && Date.now() - readSession(chat).updatedAt < REPEAT_MS);

function watchForTools(conversation: Conversation): () => boolean {
  // The last message may have calls that waited for this one.
  const [from, began] = [lastMessage(conversation)?.id ?? 0, Date.now()];
  return () =>
    readMessagesFrom(conversation, from, -1).some(
      (message) =>
        message.role === 'assistant' && message.calls.some((call) => (call.finishedAt ?? began) >= began),
    );
}

/** `request` names the request, and finds the chat for as long as it has had no answer. */
export function playOnce(
  host: GatewayContext,
  conversation: Conversation,
  request: string,
  said: Said | 'again',
  format: Format | undefined,
  gone: AbortSignal,
  write: (text: string) => void,
): Promise<TurnResult> {
  const { session } = conversation;
  attended.add(session);
  gone.addEventListener('abort', () => attended.delete(session));
  // The turn that was cut off may still be stopping.
  return withLock(`${host.home} ${session}`, async () => {
    await nextSlice();
    const hasActed = said === 'again' ? () => true : watchForTools(conversation);
    forgetDelivery(conversation, request);
    markDelivered(conversation, request);
    try {
      const content =
        said === 'again' ? AGAIN : ({ text: said.text, images: said.images, origin: 'person' } as const);
      const from = (lastMessage(conversation)?.id ?? 0) + 1;
      if (!format) return await playTurn(host, conversation, content, from, gone, write);
      // Nothing is streamed until it is known to be the answer.
      const result = await playInFormat(format, content, (it) =>
        playTurn(host, conversation, it, from, gone, () => {}),
      );
      write(result.reply);
      return result;
    } catch (error) {
      throw hasActed() ? new FailedAfterTools(phraseOf(error).en) : error;
    } finally {
      if (!host.leaving && !(gone.aborted && hasActed())) forgetDelivery(conversation, request);
    }
  });
}
