// Who may talk to a bot. A stranger gets a code, which only the owner, at the computer, can approve.
import { randomInt } from 'node:crypto';
import type { Database } from '#host/base/storage/database.ts';
import type { Pairing } from '#shared/api/gateway.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Address, BotId, ChatLocation } from './bindings.ts';

/** No 0, O, 1 or I. */
const ALPHABET = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';
const CODE_LENGTH = 8;
const CODE_LIFE_MS = 60 * 60_000;
const REMINDER_MS = 10 * 60_000;
const MOST_WAITING = 5;

const SELECT = `SELECT bot AS profile, platform, user, name, chat, code, expires_at AS expiresAt,
  inbox_since IS NOT NULL AS inbox FROM pairings`;
const OF_USER = 'bot = @bot AND platform = @platform AND user = @user';

/** A code that was told while the clock was ahead has expired too, or it would last for as long as the clock was off. */
const IS_LIVE = `expires_at > @now AND told_at <= @now + ${REMINDER_MS}`;

type User = BotId & { user: string };

type Row = Omit<Pairing, 'inbox'> & { inbox: 0 | 1 };

const fromRow = (row: Row): Pairing => ({ ...row, inbox: row.inbox === 1 });

export const listPairings = (db: Database): Pairing[] =>
  db
    .all<Row>(`${SELECT} WHERE code IS NULL OR (${IS_LIVE}) ORDER BY rowid`, { now: Date.now() })
    .map(fromRow);

export const isPaired = (db: Database, who: User): boolean =>
  db.get(`SELECT 1 FROM pairings WHERE ${OF_USER} AND code IS NULL`, who) !== undefined;

/** The direct chats of the people who are paired with a profile's bots, the earliest first. */
export const pairedChats = (db: Database, bot: string): (Address & { name: string })[] =>
  db.all(
    "SELECT bot, platform, guild, chat, '' AS thread, name FROM pairings WHERE bot = ? AND code IS NULL ORDER BY rowid",
    bot,
  );

/** The code to tell a stranger; nothing if they were told a moment ago, or too many are waiting. */
export function requestPairing(
  db: Database,
  { bot, platform }: BotId,
  { user, name, place }: { user: string; name: string; place: ChatLocation },
): string | undefined {
  const now = Date.now();
  const who = { bot, platform, user };
  db.run(`DELETE FROM pairings WHERE code IS NOT NULL AND NOT (${IS_LIVE})`, { now });
  const asked = db.get<{ code: string; toldAt: number }>(
    `SELECT code, told_at AS toldAt FROM pairings WHERE ${OF_USER}`,
    who,
  );
  if (asked) {
    if (now - asked.toldAt < REMINDER_MS) return undefined;
    db.run(`UPDATE pairings SET told_at = @now, expires_at = @expiresAt WHERE ${OF_USER}`, {
      ...who,
      now,
      expiresAt: now + CODE_LIFE_MS,
    });
    return asked.code;
  }
  const waiting = db.column(
    'SELECT 1 FROM pairings WHERE bot = ? AND platform = ? AND code IS NOT NULL',
    bot,
    platform,
  );
  if (waiting.length >= MOST_WAITING) return undefined;
  const code = Array.from({ length: CODE_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  db.run(
    `INSERT INTO pairings (bot, platform, user, name, guild, chat, code, expires_at, told_at)
     VALUES (@bot, @platform, @user, @name, @guild, @chat, @code, @expiresAt, @now)`,
    { ...who, ...place, name, code, now, expiresAt: now + CODE_LIFE_MS },
  );
  return code;
}

export function approvePairing(db: Database, code: string): { pairing: Pairing; address: Address } {
  const row = db.get<Address & User>(
    `UPDATE pairings SET code = NULL, expires_at = NULL WHERE code = @code AND ${IS_LIVE}
     RETURNING bot, platform, user, guild, chat, '' AS thread`,
    { code: code.toUpperCase(), now: Date.now() },
  );
  if (!row) {
    throw new Refusal(
      'Nobody is waiting with that code; a code lasts an hour. Write to the bot again for a new one.',
      '没有人在用这个配对码等待；配对码一小时内有效。请再给机器人发条消息以获取新的。',
    );
  }
  return { pairing: readPairing(db, row), address: row };
}

export function readPairing(db: Database, who: User): Pairing {
  const row = db.get<Row>(`${SELECT} WHERE ${OF_USER}`, who);
  if (row) return fromRow(row);
  throw new Refusal(
    `The ${who.platform} bot of ${who.bot} has no such user. See who is paired under Channels, or run: troupe gateway pair`,
    `${who.bot} 的机器人没有这个用户。`,
  );
}

/** Nothing more goes to the chats that the user had with the bot. */
export function removePairing(db: Database, who: User): Pairing {
  const pairing = readPairing(db, who);
  for (const table of ['outbox', 'offers']) {
    db.run(
      `DELETE FROM ${table} WHERE (bot, platform, chat) IN (SELECT bot, platform, chat FROM pairings WHERE ${OF_USER})`,
      who,
    );
  }
  for (const table of ['bindings', 'pairings']) db.run(`DELETE FROM ${table} WHERE ${OF_USER}`, who);
  return pairing;
}

/** An agent that is made later under a deleted one's name inherits none of its people. */
export function forgetProfile(db: Database, profile: string): void {
  for (const table of ['pairings', 'bindings', 'outbox', 'offers'])
    db.run(`DELETE FROM ${table} WHERE bot = ?`, profile);
  db.run('DELETE FROM bindings WHERE profile = ?', profile);
}
