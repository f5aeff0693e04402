// Hermes' databases are read from copies. Even a read-only connection to one makes files beside it.
import { randomUUID } from 'node:crypto';
import { constants, existsSync, statSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { PRIVATE } from '#host/base/files/text-file.ts';
import { isRecord } from '#host/base/utils/plain-data.ts';

/** Columns come and go between versions of Hermes, so rows are read whole and any field may be missing. */
export type Row = Record<string, unknown>;

export interface Snapshot {
  /** In the order of writing. A table that this version lacks is empty. */
  rows(table: string, where?: [column: string, value: unknown], limit?: number): Row[];
  close(): void;
}

const PARTS = ['', '-wal'];

const stampOf = (file: string): string =>
  PARTS.map((part) => statSync(file + part, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.size}@${stats?.mtimeMs}`)
    .join();

/** Null if Hermes wrote meanwhile, which may have torn the copy. */
async function copyAtRest(file: string, copy: string): Promise<string | null> {
  const before = stampOf(file);
  for (const part of PARTS.filter((it) => existsSync(file + it))) {
    await copyFile(file + part, copy + part, constants.COPYFILE_FICLONE);
    await chmod(copy + part, PRIVATE);
  }
  return stampOf(file) === before ? copy : null;
}

/** For a database that Hermes is using, and whose side files are therefore there already. */
async function copyInUse(file: string, copy: string): Promise<string> {
  const live = new Sqlite(file, { readonly: true });
  try {
    // A read transaction keeps one version in view, or every write of Hermes would restart the backup.
    live.exec('BEGIN; SELECT 1 FROM sqlite_schema');
    await live.backup(copy);
    return copy;
  } finally {
    live.close();
  }
}

export async function openSnapshot(file: string, scratch: string): Promise<Snapshot> {
  const fresh = (): string => join(scratch, randomUUID());
  const db = new Sqlite((await copyAtRest(file, fresh())) ?? (await copyInUse(file, fresh())));
  const statements = new Map<string, Sqlite.Statement<unknown[], Row> | null>();

  function prepare(table: string, column?: string): Sqlite.Statement<unknown[], Row> | null {
    if (!db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(table)) return null;
    // Without an index, each lookup reads the whole table.
    const isIndexed =
      'SELECT 1 FROM pragma_index_list(?) AS list, pragma_index_info(list.name) AS info WHERE seqno = 0 AND info.name = ?';
    if (column && !db.prepare(isIndexed).get(table, column))
      db.exec(`CREATE INDEX lookup_${table}_${column} ON ${table} (${column})`);
    return db.prepare(`SELECT * FROM ${table} ${column ? `WHERE ${column} = ?` : ''} ORDER BY rowid LIMIT ?`);
  }

  return {
    rows(table, where, limit = -1) {
      const key = `${table}.${where?.[0]}`;
      if (!statements.has(key)) statements.set(key, prepare(table, where?.[0]));
      return statements.get(key)?.all(...(where?.slice(1) ?? []), limit) ?? [];
    },
    close: () => void db.close(),
  };
}

export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

/** Epoch milliseconds, from Hermes' seconds. */
export const timeOf = (value: unknown): number | null =>
  typeof value === 'number' ? Math.round(value * 1000) : null;

export const recordOf = (value: unknown): Row => (isRecord(value) ? value : {});

export const valueAt = (row: Row, key: string): unknown =>
  key.split('.').reduce<unknown>((inner, name) => recordOf(inner)[name], row);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A list of names, which Hermes also takes as one text. */
export const namesOf = (value: unknown): string[] =>
  typeof value === 'string'
    ? value.split(/[,'"]|^\[|(?<=^\[.*)\]$/).flatMap((it) => it.trim() || [])
    : listOf(value).map(textOf);

export const isOff = (value: unknown): boolean => /^(false|no|off|0)$/i.test(String(value));

export const isOn = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value));

/** A JSON column's value, or undefined if it is empty or damaged. */
export function jsonOf(value: unknown): unknown {
  try {
    return JSON.parse(textOf(value) || 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Hermes writes every option out, with one of these for "not set". */
export const isUnset = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === '' ||
  (typeof value === 'object' && Object.keys(value).length === 0);
