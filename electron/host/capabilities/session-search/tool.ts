import type { HostTools } from '#host/runs/tool.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessages, readMessagesFrom } from '#host/state/sessions/messages.ts';
import { searchHistory } from '#host/state/sessions/search.ts';
import { conversationIn, listSessions } from '#host/state/sessions/sessions.ts';
import { wholeText } from '#host/state/sessions/words.ts';
import { type Message, resultId, type Session } from '#shared/session.ts';
import { shortened } from '#shared/text.ts';
import type { historyTools as declarations } from '#shared/tools/history.ts';

const SESSIONS_SHOWN = 8;
const MESSAGES_SHOWN = 8;
const MESSAGE_LENGTH = 2000;

const heading = ({ id, title, updatedAt }: Session): string =>
  `${id} (${new Date(updatedAt).toDateString()}) ${title}`;

function excerpt(conversation: Conversation, message: Message): string {
  return `[${message.id}] ${message.role}: ${shortened(conversation.mask(wholeText(message)), MESSAGE_LENGTH)}`;
}

function readOn(conversation: Conversation, from: number): string {
  const messages = readMessagesFrom(conversation, from, MESSAGES_SHOWN + 1);
  const next = messages[MESSAGES_SHOWN];
  const parts = messages.slice(0, MESSAGES_SHOWN).map((message) => excerpt(conversation, message));
  return [...parts, next ? `[More from message ${next.id}]` : '[End of the session]'].join('\n\n');
}

function find(own: Conversation, query: string): string {
  // The agent can still see its own session, less what a summary has replaced.
  const cuts = readMessages(own).map(
    (message) => (message.role === 'user' && message.compaction?.through) || 0,
  );
  const except = { session: own.session, after: cuts.findLast(Boolean) ?? 0 };
  const search = { query, limit: SESSIONS_SHOWN, except };
  const exact = searchHistory(own, search);
  const hits = exact.length > 0 ? exact : searchHistory(own, { ...search, anyWord: true });
  const lines = hits.map((hit) =>
    hit.message ? `${heading(hit)}\n  message ${hit.message}: ${hit.snippet}` : heading(hit),
  );
  return lines.join('\n') || 'Nothing matches. Try fewer or other words.';
}

export const historyTools: HostTools<typeof declarations> = {
  session_search({ run: { conversation } }, { query, session, message = 0 }) {
    if (session) return { text: readOn(conversationIn(conversation, session), message) };
    if (query) return { text: find(conversation, query) };
    const others = listSessions(conversation).filter(({ id }) => id !== conversation.session);
    return { text: others.slice(0, SESSIONS_SHOWN).map(heading).join('\n') || 'There is no other session.' };
  },

  read_result({ run: { conversation } }, { id }) {
    const [message] = readMessagesFrom(conversation, Number(/\d+/.exec(id)?.[0] ?? 0), 1);
    const call =
      message?.role === 'assistant' && message.calls.find((_, at) => resultId(message.id, at) === id);
    if (call && call.result) return { text: call.result.text, images: call.result.images };
    return {
      text: `This conversation has no result "${id}". Give the id as its note has it.`,
      isError: true,
    };
  },
};
