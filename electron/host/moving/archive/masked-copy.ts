// A database as it goes into an archive. What was stored before a key was saved, or was written by the model, has
// never been masked.
import { rmSync } from 'node:fs';
import { type Database, type Migrations, openDatabase } from '../../storage/database.ts';
import { inSlices } from '../slices.ts';
import type { Packing } from './packing.ts';

type Row = { at: number } & Record<string, unknown>;

interface Care {
  /** Deletes what stays behind. */
  trim(db: Database): void;
  /** For each row that has been masked. */
  reindex?(db: Database, table: string, row: Row): void;
  finish?(db: Database): void;
}

const PAGE = 50;

/** Names and places that the records hang together by. People keep such values in `.env` too. */
const UNMASKED =
  /^flags\.|\.(assignee|reviewer|agent|created_by|author|actor|profile|board|slug|model|workspace|repository|folder|artifacts)$/;

export const tablesOf = (db: Database): string[] =>
  db.column("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'");

function* maskTable({ mask }: Packing, db: Database, table: string, care: Care): Generator<void> {
  const pageAfter = (at: number): Row[] =>
    db.all(`SELECT rowid AS at, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE}`, at);
  for (let rows = pageAfter(0); rows.length > 0; rows = pageAfter(rows.at(-1)?.at ?? Infinity)) {
    for (const row of rows) {
      for (const [column, value] of Object.entries(mask(row))) {
        if (value === row[column] || UNMASKED.test(`${table}.${column}`)) continue;
        db.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, value, row.at);
        care.reindex?.(db, table, row);
      }
    }
    yield;
  }
}

export async function copyMasked(
  packing: Packing,
  source: Database,
  schema: Migrations,
  file: string,
  care: Care,
): Promise<void> {
  const draft = `${file}.part`;
  await source.backup(draft);
  const db = openDatabase(draft, schema);
  try {
    care.trim(db);
    for (const table of tablesOf(db)) await inSlices(packing.host, db, maskTable(packing, db, table, care));
    care.finish?.(db);
    // Deleted text lingers in free pages until the file is rewritten.
    db.run('VACUUM INTO ?', file);
  } finally {
    db.close();
    rmSync(draft);
  }
}
