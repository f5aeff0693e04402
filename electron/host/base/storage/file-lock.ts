import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { runFolder } from '#host/base/files/run-folder.ts';

/**
 * Takes the home's lock and returns the function that frees it, or nothing if another host has it.
 * It is SQLite's lock on an empty file, which the OS frees when its holder dies.
 */
export function tryLock(home: string, name = 'host'): (() => void) | undefined {
  mkdirSync(runFolder(home), { recursive: true, mode: 0o700 });
  const lock = new Sqlite(join(runFolder(home), `${name}.lock`), { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return () => void lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
