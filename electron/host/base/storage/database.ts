import { statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { backupsOf, backUpVersion } from './backups.ts';
import { damage, explaining, verify } from './faults.ts';

/** One SQLite file. Statements are prepared once, and values are always bound. */
export interface Database {
  file: string;
  get<Row>(sql: string, ...values: unknown[]): Row | undefined;
  all<Row>(sql: string, ...values: unknown[]): Row[];
  /** Rows one at a time, for a reader that may stop early. Nothing may write until it does. */
  each<Row>(sql: string, ...values: unknown[]): IterableIterator<Row>;
  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[];
  /** `column` for many keys in one read. The statement takes the keys as a JSON array, and selects a key and a value. */
  columnsFor<Value>(sql: string, keys: string[]): (key: string) => Value[];
  run(sql: string, ...values: unknown[]): { id: number; changes: number };
  /** All or nothing. Transactions nest. */
  transaction<T>(work: () => T): T;
  /** Does not wait for the disk: what it writes outlives a kill, but perhaps not a power cut. Not within a transaction. */
  unflushed<T>(work: () => T): T;
  /** Runs once the outermost transaction has committed, and never if it rolls back. */
  afterCommit(effect: () => void): void;
  backup(file: string): Promise<void>;
  /** Reads every page, and throws if the file is damaged. */
  verify(): void;
  close(): void;
}

/** Each script takes the schema one version up. A released script never changes. */
export type Migrations = readonly string[];

function migrate(sqlite: Sqlite.Database, migrations: Migrations): void {
  const version = Number(sqlite.pragma('user_version', { simple: true }));
  if (version > migrations.length) {
    throw new Refusal(
      `${sqlite.name} was written by a newer version of Troupe, and was left as it is. Update Troupe to open it.`,
      `${sqlite.name} 由更新版本的 Troupe 写入，未作任何改动。请升级 Troupe 后再打开。`,
    );
  }
  sqlite.pragma('journal_mode = WAL');
  // "This command has started" must outlive a power cut, or the command could run twice.
  sqlite.pragma('synchronous = FULL');
  sqlite.pragma('foreign_keys = ON');
  // Deleted text may hold a key that is saved as a secret only later.
  sqlite.pragma('secure_delete = ON');
  if (version === migrations.length) return;
  if (version > 0) backUpVersion(sqlite, version);
  sqlite.transaction(() => {
    for (const script of migrations.slice(version)) sqlite.exec(script);
    sqlite.pragma(`user_version = ${migrations.length}`);
  })();
}

/** SQLite takes an empty or missing file for a new database, which would pass a loss off as a fresh start. */
function refuseIfLost(file: string): void {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === 0) throw damage(file, { en: 'it is empty', zh: '文件是空的' });
  if (size === undefined && backupsOf(file).length > 0)
    throw damage(file, { en: 'it is missing, though it has backups', zh: '文件不见了，但有备份' });
}

export function openDatabase(file: string, migrations: Migrations): Database {
  refuseIfLost(file);
  const sqlite = explaining(file, () => new Sqlite(file));
  try {
    explaining(file, () => migrate(sqlite, migrations));
  } catch (error) {
    sqlite.close();
    throw error;
  }
  return databaseOf(sqlite, file);
}

/** For a backup, which stays at the version that it was made at. */
export const openAsItIs = (file: string): Database =>
  databaseOf(
    explaining(file, () => new Sqlite(file)),
    file,
  );

function databaseOf(sqlite: Sqlite.Database, file: string): Database {
  const explained = <T>(work: () => T): T => explaining(file, work);
  const statements = new Map<string, Sqlite.Statement>();
  const prepared = <Row>(sql: string): Sqlite.Statement<unknown[], Row> => {
    if (!statements.has(sql)) statements.set(sql, sqlite.prepare(sql));
    return statements.get(sql) as Sqlite.Statement<unknown[], Row>;
  };
  const atomically = sqlite.transaction((work: () => unknown) => work());
  const effects: (() => void)[] = [];

  return {
    file,
    get: <Row>(sql: string, ...values: unknown[]) => explained(() => prepared<Row>(sql).get(...values)),
    all: <Row>(sql: string, ...values: unknown[]) => explained(() => prepared<Row>(sql).all(...values)),
    each: <Row>(sql: string, ...values: unknown[]) => prepared<Row>(sql).iterate(...values),
    column: <Value>(sql: string, ...values: unknown[]) =>
      explained(() =>
        prepared<Value>(sql)
          .pluck()
          .all(...values),
      ),
    columnsFor<Value>(sql: string, keys: string[]) {
      const rows = explained(() => prepared<[string, Value]>(sql).raw().all(JSON.stringify(keys)));
      const groups = Map.groupBy(rows, ([key]) => key);
      return (key: string) => groups.get(key)?.map(([, value]) => value) ?? [];
    },
    run(sql, ...values) {
      const { lastInsertRowid, changes } = explained(() => prepared(sql).run(...values));
      return { id: Number(lastInsertRowid), changes };
    },
    transaction<T>(work: () => T): T {
      const earlier = effects.length;
      let result: T;
      try {
        result = explained(() => atomically(work) as T);
      } catch (error) {
        effects.length = earlier;
        throw error;
      }
      if (!sqlite.inTransaction) for (const effect of effects.splice(0)) effect();
      return result;
    },
    unflushed(work) {
      sqlite.exec('PRAGMA synchronous = NORMAL');
      try {
        return work();
      } finally {
        sqlite.exec('PRAGMA synchronous = FULL');
      }
    },
    afterCommit(effect) {
      if (sqlite.inTransaction) effects.push(effect);
      else effect();
    },
    async backup(target) {
      await sqlite.backup(target);
    },
    verify: () => verify(sqlite),
    close: () => void sqlite.close(),
  };
}

/** A sentence that is stored as two columns, so that SQL and scripts can read the English one as plain text. */
export const storedPhrase = (en: string | null, zh: string | null): Phrase | null =>
  en === null || zh === null ? null : { en, zh };
