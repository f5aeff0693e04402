// The one paired chat that gets the whole team's Inbox. It is marked on its pairing, and so ends with that.
import type { Database } from '#host/base/storage/database.ts';
import type { Address, BotId } from './bindings.ts';

export interface InboxChat extends Address {
  user: string;
  since: number;
  /** The last event of the board that has been looked at for a result. */
  through: number;
}

export const inboxChat = (db: Database): InboxChat | undefined =>
  db.get(
    `SELECT bot, platform, guild, chat, '' AS thread, user, inbox_since AS since, inbox_through AS through
     FROM pairings WHERE inbox_since IS NOT NULL`,
  );

export const clearInboxChat = (db: Database): void =>
  void db.run('UPDATE pairings SET inbox_since = NULL, inbox_through = NULL');

/** Tasks that have finished before now are no news there. */
export function setInboxChat(db: Database, who: BotId & { user: string }): void {
  clearInboxChat(db);
  db.run(
    `UPDATE pairings SET inbox_since = @now, inbox_through = (SELECT coalesce(max(id), 0) FROM events)
     WHERE (bot, platform, user) = (@bot, @platform, @user) AND code IS NULL`,
    { ...who, now: Date.now() },
  );
}

export const markResultsSent = (db: Database, event: number): void =>
  void db.run('UPDATE pairings SET inbox_through = ? WHERE inbox_since IS NOT NULL', event);
