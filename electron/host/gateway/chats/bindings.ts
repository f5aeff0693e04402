// Which sessions belong to which chat. A chat is in one session at a time, and still hears from its earlier ones.
import { PLATFORMS } from '#shared/gateway.ts';
import { titleOf } from '#shared/text.ts';
import type { Host } from '../../host.ts';
import type { Conversation } from '../../sessions/histories.ts';
import { appendUser } from '../../sessions/messages.ts';
import { createSession, hasSession } from '../../sessions/sessions.ts';
import type { Database } from '../../storage/database.ts';
import { type Address, sessionKey } from '../routing.ts';

/** A chat with the agent that it is routed to. */
export interface Chat extends Address {
  profile: string;
}

export interface Binding extends Chat {
  session: string;
  /** Who began it. */
  user: string;
  current: 0 | 1;
  /** The last message that has been put in the outbox. */
  sentThrough: number;
  /** The message after which a failure was last reported. */
  failedAfter: number;
}

const SELECT = `SELECT profile, session, bot, platform, guild, chat, thread, user, current,
  sent_through AS sentThrough, failed_after AS failedAfter FROM bindings`;
const IS_CURRENT =
  'current AND (profile, bot, platform, chat, thread) = (@profile, @bot, @platform, @chat, @thread)';

export const listBindings = (db: Database): Binding[] => db.all(`${SELECT} ORDER BY rowid`);

export const bindingOf = (db: Database, at: { profile: string; session: string }): Binding | undefined =>
  db.get(`${SELECT} WHERE profile = ? AND session = ?`, at.profile, at.session);

export const unbind = (db: Database, at: { profile: string; session: string }): void =>
  void db.run('DELETE FROM bindings WHERE profile = ? AND session = ?', at.profile, at.session);

/** Through another agent's bot, the same chat id is another chat. */
export const keyOf = ({ profile, bot, platform, chat, thread }: Chat): string =>
  sessionKey(profile, bot === profile ? platform : `${platform}@${bot}`, chat, thread);

export function currentSession(host: Host, chat: Chat): Conversation | undefined {
  const session = host.db.get<Binding>(`${SELECT} WHERE ${IS_CURRENT}`, chat)?.session;
  const history = host.sessions.of(chat.profile);
  return session && hasSession(history, session) ? { ...history, session } : undefined;
}

export const leaveSession = (db: Database, chat: Chat): void =>
  void db.run(`UPDATE bindings SET current = 0 WHERE ${IS_CURRENT}`, chat);

/** The chat's session, which is begun if there is none. */
export function enterSession(host: Host, chat: Chat, user: string, opening: string): Conversation {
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
  leaveSession(host.db, chat);
  host.db.run(
    `INSERT INTO bindings (profile, session, bot, platform, guild, chat, thread, user)
     VALUES (@profile, @session, @bot, @platform, @guild, @chat, @thread, @user)`,
    { ...chat, session: conversation.session, user },
  );
  host.emit({ type: 'gateway.changed' });
  return conversation;
}
