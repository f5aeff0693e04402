// Puts the latest backup in the place of each damaged database. It runs with no host, which may be unable to start.
import { copyFileSync, existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { profilesDir } from '#host/agents/profiles/layout.ts';
import { backupsOf } from '#host/base/storage/backups.ts';
import { type Database, type Migrations, openDatabase } from '#host/base/storage/database.ts';
import { StorageFault } from '#host/base/storage/faults.ts';
import { tryLock } from '#host/base/storage/file-lock.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard, setPaused } from '#host/state/databases/board.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import { Refusal } from '#shared/refusal.ts';

export interface Restored {
  file: string;
  backup: string;
  /** Where the damaged file went. Null if it was missing. */
  kept: string | null;
}

function using(file: string, schema: Migrations, work: (db: Database) => void): void {
  const db = openDatabase(file, schema);
  try {
    work(db);
  } finally {
    db.close();
  }
}

function isDamaged(file: string, schema: Migrations): boolean {
  if (!existsSync(file)) return backupsOf(file).length > 0;
  try {
    using(file, schema, (db) => db.verify());
    return false;
  } catch (error) {
    if (error instanceof StorageFault && error.damaged) return true;
    throw error;
  }
}

function latestBackup(file: string): string {
  const [latest] = backupsOf(file);
  if (latest) return latest.path;
  throw new Refusal(
    `${file} is damaged and has no backup. Try the .recover command of sqlite3 on a copy, or move the file away to start afresh.`,
    `${file} 已损坏，且没有备份。可以对它的副本运行 sqlite3 的 .recover 命令，或把它移走以重新开始。`,
  );
}

function restore({ file, backup }: Omit<Restored, 'kept'>): Restored {
  const aside = `${file}.damaged-${Date.now()}`;
  const kept = existsSync(file) ? aside : null;
  copyFileSync(backup, `${file}.part`);
  for (const suffix of ['-wal', '-shm', '']) {
    if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  }
  renameSync(`${file}.part`, file);
  return { file, backup, kept };
}

export function restoreDamaged(home: string): Restored[] {
  const unlock = tryLock(home);
  if (!unlock) {
    throw new Refusal(
      'Troupe is running on this home. Quit the app and stop the gateway, then restore again.',
      'Troupe 正在这个主目录上运行。请退出应用并停止网关，然后重试。',
    );
  }
  try {
    const board = join(home, 'kanban.db');
    const others = existsSync(profilesDir(home)) ? readdirSync(profilesDir(home)) : [];
    const histories = [home, ...others.map((name) => join(profilesDir(home), name))].map((dir) =>
      join(dir, 'state.db'),
    );
    const restored = [board, ...histories]
      .filter((file) => isDamaged(file, file === board ? boardSchema : historySchema))
      .map((file) => ({ file, backup: latestBackup(file) }))
      .map(restore);
    // What was done since the backup would be done again, unless the person looks first.
    if (restored.length > 0)
      using(board, boardSchema, (db) =>
        setPaused(
          openBoard(db, () => {}),
          true,
        ),
      );
    return restored;
  } finally {
    unlock();
  }
}
