// Takes secrets out of a copy of either database.
import type { Mask } from '#host/agents/masking/mask.ts';
import { runAside } from '#host/base/storage/aside.ts';
import type { Database } from '#host/base/storage/database.ts';

type Row = { at: number } & Record<string, unknown>;

const PAGE = 50;

/** Names and places that the records hang together by. People keep such values in `.env` too. */
const UNMASKED =
  /^flags\.|^projects\.(name|path|branch|merge)$|\.(assignee|reviewer|agent|created_by|author|actor|profile|board|project|slug|model|workspace|repository|folder|artifacts)$/;

export const tablesOf = (db: Database): string[] =>
  db.column("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'");

export type RowChanged = (table: string, row: Row) => void;

/** Puts each text of `tables` through `edit`. Yields wherever what it has written so far may be committed. */
export function* editRows(
  db: Database,
  tables: string[],
  edit: (text: string, table: string, column: string, row: Row) => string,
  changed?: RowChanged,
): Generator<void> {
  for (const table of tables) {
    const pageAfter = (at: number): Row[] =>
      db.all(`SELECT rowid AS at, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE}`, at);
    for (let rows = pageAfter(0); rows.length > 0; rows = pageAfter(rows.at(-1)?.at ?? Infinity)) {
      for (const row of rows) {
        for (const [column, text] of Object.entries(row)) {
          const edited = typeof text === 'string' ? edit(text, table, column, row) : text;
          if (edited === text) continue;
          db.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, edited, row.at);
          changed?.(table, row);
        }
      }
      yield;
    }
  }
}

export const maskRows = (db: Database, mask: Mask, changed?: RowChanged): Generator<void> =>
  editRows(
    db,
    tablesOf(db),
    (text, table, column) => (UNMASKED.test(`${table}.${column}`) ? text : mask(text)),
    changed,
  );

/** Writes a new file with only what is still in `db`. Deleted text lingers in the old one's free pages. */
export const writeCompacted = (db: Database, file: string): Promise<void> =>
  runAside(db.file, 'VACUUM INTO ?', file);
