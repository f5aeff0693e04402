// Which sessions belong to which chat. A chat is in one session at a time, and still hears from its earlier ones.
import type { Database } from '#host/base/storage/database.ts';
import type { Platform } from '#shared/gateway.ts';

export interface BotId {
  /** The profile that has its token. */
  bot: string;
  platform: Platform;
}

/** Where in a chat app. A part that does not apply is empty. */
export interface ChatLocation {
  /** A Discord server, or a Slack workspace. */
  guild: string;
  chat: string;
  thread: string;
}

export type Address = BotId & ChatLocation;

/** Whether two places are in one chat, in whichever of its threads. */
export const isSameChat = (a: Address, b: Address | undefined): boolean =>
  a.bot === b?.bot && a.platform === b.platform && a.chat === b.chat;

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

export const leaveSession = (db: Database, chat: Chat): void =>
  void db.run(`UPDATE bindings SET current = 0 WHERE ${IS_CURRENT}`, chat);

export const currentBinding = (db: Database, chat: Chat): Binding | undefined =>
  db.get(`${SELECT} WHERE ${IS_CURRENT}`, chat);

/** The session becomes the chat's current one. */
export function insertBinding(db: Database, chat: Chat, session: string, user: string): void {
  leaveSession(db, chat);
  db.run(
    `INSERT INTO bindings (profile, session, bot, platform, guild, chat, thread, user)
     VALUES (@profile, @session, @bot, @platform, @guild, @chat, @thread, @user)`,
    { ...chat, session, user },
  );
}

/** Stores how much of the session has been passed on. */
export function saveProgress(db: Database, binding: Binding): void {
  db.run(
    'UPDATE bindings SET sent_through = @sentThrough, failed_after = @failedAfter WHERE profile = @profile AND session = @session',
    binding,
  );
}

export const chatsRoutedTo = (db: Database, profile: string): Address[] =>
  db.all('SELECT DISTINCT bot, platform, guild, chat, thread FROM bindings WHERE profile = ?', profile);

/** Gives a chat's sessions and waiting messages its new id. */
export function renumberChat(db: Database, { bot, platform }: BotId, from: string, to: string): void {
  const move = { bot, platform, from, to };
  const inOldChat = '(bot, platform, chat) = (@bot, @platform, @from)';
  db.transaction(() => {
    // If the move was heard of late, a session may have begun under the new id, and the chat stays in that one.
    db.run(
      `UPDATE bindings SET chat = @to, current = current AND (profile, thread) NOT IN
         (SELECT profile, thread FROM bindings WHERE current AND (bot, platform, chat) = (@bot, @platform, @to))
       WHERE ${inOldChat}`,
      move,
    );
    db.run(`UPDATE outbox SET chat = @to WHERE ${inOldChat}`, move);
    // The ids of its messages do not carry over.
    db.run(`UPDATE offers SET chat = @to, message = NULL WHERE ${inOldChat}`, move);
  });
}
