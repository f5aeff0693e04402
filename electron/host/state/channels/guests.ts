// An agent that is mentioned in another's chat answers from a session of its own, so with its own persona and keys.
import type { Board } from '#host/state/databases/board.ts';

interface Address {
  profile: string;
  session: string;
}

export interface Guest extends Address {
  /** The last message of the chat that it knows. */
  toldThrough: number;
}

/** Oldest first. */
export const guestsOf = ({ db }: Board, chat: Address): Guest[] =>
  db.all(
    'SELECT profile, session, told_through AS toldThrough FROM guests WHERE chat_profile = ? AND chat = ? ORDER BY rowid',
    chat.profile,
    chat.session,
  );

/** The chat that a session answers in, if it is a guest's. */
export const chatOfGuest = ({ db }: Board, { profile, session }: Address): Address | undefined =>
  db.get(
    'SELECT chat_profile AS profile, chat AS session FROM guests WHERE profile = ? AND session = ?',
    profile,
    session,
  );

export const guestSessionsOf = ({ db }: Board, profile: string): string[] =>
  db.column('SELECT session FROM guests WHERE profile = ?', profile);

export function saveGuest({ db }: Board, chat: Address, { profile, session, toldThrough }: Guest): void {
  db.run(
    'REPLACE INTO guests VALUES (?, ?, ?, ?, ?)',
    profile,
    session,
    chat.profile,
    chat.session,
    toldThrough,
  );
}

export function dropGuests({ db }: Board, chat: Address): void {
  db.run('DELETE FROM guests WHERE chat_profile = ? AND chat = ?', chat.profile, chat.session);
}
