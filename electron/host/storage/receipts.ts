// A receipt says that a request or a tool call has taken effect, so that a retry gets its result and no second effect.
import type { Database } from './database.ts';

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/**
 * Does `work` unless `key` has a receipt. Synchronous work commits together with its receipt;
 * asynchronous work gets its receipt when it has finished. Results that `keep` rejects get none.
 */
export function once<T>(
  db: Database,
  key: string,
  work: () => T | Promise<T>,
  keep: (result: T) => boolean = () => true,
): T | Promise<T> {
  const known = db.get<{ result: string }>('SELECT result FROM receipts WHERE key = ?', key);
  if (known) return JSON.parse(known.result) as T;

  const record = (result: T): T => {
    if (keep(result))
      db.run('INSERT INTO receipts VALUES (?, ?, ?)', key, JSON.stringify(result ?? null), Date.now());
    return result;
  };
  // Boxed, because a transaction may not return a promise.
  return db.transaction(() => {
    const result = work();
    return { result: result instanceof Promise ? result.then(record) : record(result) };
  }).result;
}

export const hasReceipt = (db: Database, key: string): boolean =>
  db.get('SELECT 1 FROM receipts WHERE key = ?', key) !== undefined;

export function dropOldReceipts(db: Database): void {
  db.run('DELETE FROM receipts WHERE created_at < ?', Date.now() - KEPT_MS);
}
