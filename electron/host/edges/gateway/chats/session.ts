// The session that a chat in a chat app is in.
import { type Chat, currentBinding, insertBinding } from '#host/state/channels/bindings.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { appendUser } from '#host/state/sessions/messages.ts';
import { createSession, hasSession } from '#host/state/sessions/sessions.ts';
import { PLATFORMS } from '#shared/gateway.ts';
import { titleOf } from '#shared/text.ts';
import type { GatewayContext } from '../gateway.ts';
import { sessionKey } from '../routing.ts';

/** Through another agent's bot, the same chat id is another chat. */
export const keyOf = ({ profile, bot, platform, chat, thread }: Chat): string =>
  sessionKey(profile, bot === profile ? platform : `${platform}@${bot}`, chat, thread);

export function currentSession(host: GatewayContext, chat: Chat): Conversation | undefined {
  const session = currentBinding(host.db, chat)?.session;
  const history = host.sessions.of(chat.profile);
  return session && hasSession(history, session) ? { ...history, session } : undefined;
}

/** The chat's session, which is begun if there is none. */
export function enterSession(host: GatewayContext, chat: Chat, user: string, opening: string): Conversation {
  const known = currentSession(host, chat);
  if (known) return known;
  const { label } = PLATFORMS[chat.platform];
  const history = host.sessions.of(chat.profile);
  const title = `${label}: ${titleOf(history.mask(opening) || 'Image')}`;
  const conversation = createSession(history, { title, source: 'chat', task: null });
  appendUser(conversation, {
    text: `This conversation is on ${label}, so keep replies short. To send a file from your working folder, write MEDIA:path on a line of its own.`,
    origin: 'runtime',
  });
  insertBinding(host.db, chat, conversation.session, user);
  host.emit({ type: 'gateway.changed' });
  return conversation;
}
