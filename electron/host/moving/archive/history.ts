// An agent's conversations, as they go into an archive.
import { rmSync } from 'node:fs';
import { indexMessage } from '../../history/words.ts';
import type { Host } from '../../host.ts';
import type { Mask } from '../../secrets/mask.ts';
import type { History } from '../../sessions/histories.ts';
import { readMessagesFrom } from '../../sessions/messages.ts';
import { type Database, openDatabase } from '../../storage/database.ts';
import { historySchema } from '../../storage/history-schema.ts';
import { inSlices } from '../slices.ts';

type Row = { at: number } & Record<string, unknown>;

const PAGE = 50;

/** The column that holds the message's id, in the tables whose text is in the search index. */
const INDEXED: Record<string, string> = { messages: 'id', calls: 'message' };

function reindex(history: History, id: unknown): void {
  const [session = ''] = history.db.column<string>('SELECT session FROM messages WHERE id = ?', id);
  for (const message of readMessagesFrom({ ...history, session }, Number(id), 1))
    indexMessage(history.db, message);
}

/** What was stored before a key was saved, or was written by the model, has never been masked. */
function* maskTable(history: History, table: string): Generator<void> {
  const { db, mask } = history;
  const pageAfter = (at: number): Row[] =>
    db.all(`SELECT rowid AS at, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE}`, at);
  for (let rows = pageAfter(0); rows.length > 0; rows = pageAfter(rows.at(-1)?.at ?? Infinity)) {
    for (const row of rows) {
      for (const [column, value] of Object.entries(mask(row)).filter(([it, masked]) => masked !== row[it])) {
        db.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, value, row.at);
        if (INDEXED[table]) reindex(history, row[INDEXED[table]]);
      }
    }
    yield;
  }
}

/** Nothing goes on by itself in another home, and what names this one's folders is made again there. */
export function putToRest(db: Database): void {
  db.run("UPDATE sessions SET state = 'idle'");
  db.run('DELETE FROM queued_messages');
  db.run("DELETE FROM session_values WHERE name NOT IN ('todos', 'recordedThrough')");
}

export async function exportHistory(host: Host, profile: string, file: string, mask: Mask): Promise<void> {
  const draft = `${file}.part`;
  await host.sessions.of(profile).db.backup(draft);
  const db = openDatabase(draft, historySchema);
  try {
    putToRest(db);
    const tables = db.column<string>(
      "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    );
    const history = { profile, db, mask, announce: () => {} };
    for (const table of tables) await inSlices(host, db, maskTable(history, table));
    // Deleted text lingers in the index until it is merged, and in free pages until the file is rewritten.
    db.run("INSERT INTO message_words (message_words) VALUES ('optimize')");
    db.run('VACUUM INTO ?', file);
  } finally {
    db.close();
    rmSync(draft);
  }
}
