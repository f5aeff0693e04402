// A database as it goes into an archive. What was stored before a key was saved, or was written by the model, has
// never been masked.
import { rmSync } from 'node:fs';
import { type Database, type Migrations, openDatabase } from '#host/base/storage/database.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import { mergeIndexOfCopy, putToRest, reindexRow } from '#host/state/transfer/history.ts';
import { maskRows, writeCompacted } from '#host/state/transfer/mask-rows.ts';
import { inSlices } from '../slices.ts';
import type { Packing } from './packing.ts';

interface CopySteps {
  /** Deletes what stays behind. */
  trim(db: Database): void;
  /** For each row that has been masked. */
  reindex?(db: Database, table: string, row: Record<string, unknown>): void;
  finish?(db: Database): Promise<void>;
}

export async function copyMasked(
  packing: Packing,
  source: Database,
  schema: Migrations,
  file: string,
  steps: CopySteps,
): Promise<void> {
  const draft = `${file}.part`;
  await source.backup(draft);
  const db = openDatabase(draft, schema);
  try {
    steps.trim(db);
    await inSlices(
      packing.host,
      db,
      maskRows(db, packing.mask, (table, row) => steps.reindex?.(db, table, row)),
    );
    await steps.finish?.(db);
    await writeCompacted(db, file);
  } finally {
    db.close();
    rmSync(draft);
  }
}

export function exportHistory(packing: Packing, profile: string, file: string): Promise<void> {
  const history = packing.host.sessions.of(profile);
  return copyMasked(packing, history.db, historySchema, file, {
    trim: putToRest,
    reindex: (db, table, row) => reindexRow({ ...history, db }, table, row),
    finish: mergeIndexOfCopy,
  });
}
