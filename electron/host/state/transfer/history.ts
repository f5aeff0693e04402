// An agent's history on its way out of one home, or into one from another home or program.
import { runAside } from '#host/base/storage/aside.ts';
import type { Database } from '#host/base/storage/database.ts';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { readMessagesFrom } from '#host/state/sessions/messages.ts';
import { indexMessage } from '#host/state/sessions/words.ts';

/** The column that holds the message's id, in the tables whose text is in the search index. */
const INDEXED: Record<string, string> = { messages: 'id', calls: 'message' };

/** Nothing goes on by itself in another home, and what names this one's folders is made again there. */
export function putToRest(db: Database): void {
  db.run("UPDATE sessions SET state = 'idle'");
  db.run('DELETE FROM queued_messages');
  db.run('DELETE FROM skill_changes');
  db.run("DELETE FROM session_values WHERE name NOT IN ('todos', 'recordedThrough')");
}

/** Brings the search index up to date with a row whose text has changed. */
export function reindexRow(history: History, table: string, row: Record<string, unknown>): void {
  const { db } = history;
  if (!INDEXED[table]) return;
  const id = Number(row[INDEXED[table]]);
  const [session = ''] = db.column<string>('SELECT session FROM messages WHERE id = ?', id);
  for (const message of readMessagesFrom({ ...history, session }, id, 1)) indexMessage(db, message);
}

/** Deleted words linger in the index until it is merged. */
const MERGE_INDEX = "INSERT INTO message_words (message_words) VALUES ('optimize')";

export const mergeIndex = (db: Database): void => void db.run(MERGE_INDEX);

export const mergeIndexOfCopy = (db: Database): Promise<void> => runAside(db.file, MERGE_INDEX);

/** Subagents' sessions do not count. */
export const countSessions = (db: Database): number =>
  db.column<number>('SELECT count(*) FROM sessions WHERE parent IS NULL')[0] ?? 0;

export const countMessages = ({ db, session }: Conversation): number =>
  db.column<number>('SELECT count(*) FROM messages WHERE session = ?', session)[0] ?? 0;

/** Gives a message that has just been stored the time at which it was said, and its calls those at which they ended. */
export function backdate(
  { db, session }: Conversation,
  message: number,
  at: number,
  callEnds: number[],
): void {
  db.run('UPDATE messages SET created_at = ? WHERE id = ?', at, message);
  const sql = 'UPDATE calls SET started_at = ?, finished_at = ? WHERE message = ? AND position = ?';
  for (const [position, end] of callEnds.entries()) db.run(sql, at, end, message, position);
  db.run('UPDATE sessions SET updated_at = max(updated_at, ?) WHERE id = ?', at, session);
}
