// Which chats an Inbox item has been put to, and in which message. The item itself is the Inbox's alone.
import type { Database } from '#host/base/storage/database.ts';
import type { Address } from './bindings.ts';

export interface Offer extends Address {
  id: number;
  item: string;
  /** The platform's id of the message with the buttons. Null until that has gone. */
  message: string | null;
  text: string;
}

export const insertOffer = (db: Database, to: Address, item: string): number =>
  db.run(
    'INSERT INTO offers (item, bot, platform, guild, chat, thread) VALUES (@item, @bot, @platform, @guild, @chat, @thread)',
    { ...to, item },
  ).id;

export const openOffers = (db: Database): Offer[] =>
  db.all('SELECT * FROM offers INDEXED BY offers_open WHERE open ORDER BY id');

export const isOfferOpen = (db: Database, id: number): boolean =>
  db.get('SELECT 1 FROM offers WHERE id = ? AND open', id) !== undefined;

export const markOfferSent = (db: Database, id: number, message: string, text: string): void =>
  void db.run("UPDATE offers SET message = ?, text = iif(open, ?, '') WHERE id = ?", message, text, id);

export const markOfferClosed = (db: Database, id: number): void =>
  void db.run("UPDATE offers SET open = 0, text = '' WHERE id = ?", id);

/** The item that a message of the bot's is about, whether or not it still waits. */
export const itemOfMessage = (db: Database, at: Address, message: string): string | undefined =>
  db.column<string>(
    'SELECT item FROM offers WHERE (message, bot, platform, chat) = (@message, @bot, @platform, @chat)',
    { ...at, message },
  )[0];
