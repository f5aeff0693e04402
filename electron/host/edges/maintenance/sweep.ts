// A key may be typed into a task or a chat first, and saved as a secret afterwards. It is then taken out of what is
// already stored: the board, the histories, their backups, the briefs' files and the log.
import { hash } from 'node:crypto';
import { existsSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { savedSecrets } from '#host/agents/masking/known.ts';
import { maskerOf } from '#host/agents/masking/mask.ts';
import type { Spelling } from '#host/agents/masking/spellings.ts';
import { readState, readText, writeState, writeText } from '#host/base/files/text-file.ts';
import { backupsOf, editBackup } from '#host/base/storage/backups.ts';
import { type Database, openAsItIs } from '#host/base/storage/database.ts';
import { StorageFault } from '#host/base/storage/faults.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { inSlices } from '#host/edges/import-export/slices.ts';
import type { History } from '#host/state/sessions/histories.ts';
import { mergeIndex, reindexRow } from '#host/state/transfer/history.ts';
import { dropRemnants, sweepRows } from '#host/state/transfer/sweep-rows.ts';
import { oneAtATime } from './daily-backups.ts';

/** In the home: a short digest of each secret that has been swept for. */
const SWEPT_FILE = '.swept';

const TRASHED_HISTORIES = ['trash/*/state.db', 'trash/*/backups/*.db'];
const TEXT_FILES = ['logs/host.log', 'kanban/briefs/*/*'];

const digestOf = ({ text }: Spelling): string => hash('sha256', text).slice(0, 6);

/** Resolves to whether it held any. `history` is the one that `db` is, or is a copy of. */
async function sweepDatabase(
  host: EdgesContext,
  secrets: Spelling[],
  db: Database,
  history?: History,
): Promise<boolean> {
  let held = false;
  const rows = sweepRows(db, secrets, (table, row) => {
    held = true;
    if (history) reindexRow({ ...history, db }, table, row);
    else if (db === host.db && table !== 'receipts') announce(host, table, row);
  });
  await inSlices(host, db, rows);
  if (held && history) mergeIndex(db);
  dropRemnants(db, held);
  return held;
}

function announce({ board }: EdgesContext, table: string, row: Record<string, unknown>): void {
  const id = table === 'tasks' ? row.id : row.task;
  if (typeof id === 'string') board.report({ kind: 'card', id });
  if (table === 'inbox' || table === 'schedules' || table === 'projects') board.report({ kind: table });
}

/** For databases that nothing has open. */
async function sweepFiles(
  host: EdgesContext,
  secrets: Spelling[],
  paths: string[],
  history?: History,
): Promise<void> {
  for (const path of paths) {
    await editBackup(path, async (draft) => {
      const copy = openAsItIs(draft);
      return sweepDatabase(host, secrets, copy, history).finally(() => copy.close());
    }).catch((error: unknown) => {
      // A damaged one would otherwise have every start sweep again.
      if (!(error instanceof StorageFault && error.damaged)) throw error;
    });
  }
}

async function sweepWithBackups(host: EdgesContext, secrets: Spelling[], history?: History): Promise<void> {
  const { db } = history ?? host;
  await sweepDatabase(host, secrets, db, history);
  await sweepFiles(
    host,
    secrets,
    backupsOf(db.file).map(({ path }) => path),
    history,
  );
}

/** Resolves to whether it got to the end. */
async function sweepStores(host: EdgesContext, secrets: Spelling[]): Promise<boolean> {
  const { home, sessions } = host;
  await sweepWithBackups(host, secrets);
  for (const profile of sessions.existing()) {
    // Its folder is being moved. The change of profiles that follows starts another sweep.
    if (host.released.has(profile)) return false;
    await sweepWithBackups(host, secrets, sessions.of(profile));
  }
  const mask = maskerOf(secrets);
  const find = (patterns: string[]): string[] =>
    globSync(patterns, { cwd: home }).map((it) => join(home, it));
  await sweepFiles(host, secrets, find(TRASHED_HISTORIES), { profile: '', db: host.db, mask, announce() {} });
  for (const file of find(TEXT_FILES)) {
    const text = readText(file);
    if (mask(text) !== text) writeText(file, mask(text));
  }
  return true;
}

async function sweep(host: EdgesContext): Promise<void> {
  if (host.leaving || !existsSync(host.home)) return;
  const file = join(host.home, SWEPT_FILE);
  const secrets = savedSecrets(host.profiles);
  const [swept, digests] = [new Set(readState(file, z.array(z.string()))), new Set(secrets.map(digestOf))];
  // One that has been removed is forgotten, since it can be typed and saved again.
  const isChanged = digests.isSubsetOf(swept) ? digests.size < swept.size : await sweepStores(host, secrets);
  if (isChanged) writeState(file, [...digests]);
}

/** Does nothing unless there is a new secret. It never rejects: a sweep that was cut off is made again. */
export const sweepSecrets = (host: EdgesContext): Promise<void> =>
  oneAtATime(host, () => sweep(host)).catch((error: unknown) => {
    if (!host.leaving) host.fault(error);
  });
