// Messages that a chat app has yet to take.
import type { Database } from '#host/base/storage/database.ts';
import type { Address, BotId } from './bindings.ts';

export interface OutboxMessage extends Address {
  id: number;
  content: string;
  /** How many of its parts have gone. */
  sent: number;
}

export function insertOutgoing(db: Database, to: Address, content: object): void {
  db.run(
    'INSERT INTO outbox (bot, platform, guild, chat, thread, content) VALUES (@bot, @platform, @guild, @chat, @thread, @content)',
    { ...to, content: JSON.stringify(content) },
  );
}

/** The chats and threads for which a message waits. */
export const waitingPlaces = (db: Database, id: BotId): Address[] =>
  db.all(
    'SELECT DISTINCT bot, platform, guild, chat, thread FROM outbox WHERE bot = @bot AND platform = @platform',
    { bot: id.bot, platform: id.platform },
  );

export const nextOutgoing = (db: Database, to: Address): OutboxMessage | undefined =>
  db.get(
    'SELECT * FROM outbox WHERE (bot, platform, chat, thread) = (@bot, @platform, @chat, @thread) ORDER BY id LIMIT 1',
    to,
  );

export const markPartsSent = (db: Database, id: number, parts: number): void =>
  void db.run('UPDATE outbox SET sent = ? WHERE id = ?', parts, id);

export const deleteOutgoing = (db: Database, id: number): void =>
  void db.run('DELETE FROM outbox WHERE id = ?', id);
