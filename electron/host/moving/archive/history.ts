// An agent's conversations, as they go into an archive.
import { indexMessage } from '../../history/words.ts';
import { readMessagesFrom } from '../../sessions/messages.ts';
import type { Database } from '../../storage/database.ts';
import { historySchema } from '../../storage/history-schema.ts';
import { copyMasked } from './masked-copy.ts';
import type { Packing } from './packing.ts';

/** The column that holds the message's id, in the tables whose text is in the search index. */
const INDEXED: Record<string, string> = { messages: 'id', calls: 'message' };

/** Nothing goes on by itself in another home, and what names this one's folders is made again there. */
export function putToRest(db: Database): void {
  db.run("UPDATE sessions SET state = 'idle'");
  db.run('DELETE FROM queued_messages');
  db.run("DELETE FROM session_values WHERE name NOT IN ('todos', 'recordedThrough')");
}

export function exportHistory(packing: Packing, profile: string, file: string): Promise<void> {
  const history = packing.host.sessions.of(profile);
  return copyMasked(packing, history.db, historySchema, file, {
    trim: putToRest,
    reindex(db, table, row) {
      if (!INDEXED[table]) return;
      const id = Number(row[INDEXED[table]]);
      const [session = ''] = db.column<string>('SELECT session FROM messages WHERE id = ?', id);
      for (const message of readMessagesFrom({ ...history, db, session }, id, 1)) indexMessage(db, message);
    },
    // Deleted words linger in the index until it is merged.
    finish: (db) => void db.run("INSERT INTO message_words (message_words) VALUES ('optimize')"),
  });
}
