// An idempotency record says that a request or a tool call has taken effect, so that a retry gets the same result and
// has no second effect. Their table is named `receipts`.
import type { Database } from './database.ts';

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** Work that has to wait for something first may resolve to its writes, which then commit with the record. */
export type WriteResult<T> = T | Promise<T | (() => T)>;

/**
 * Does `work` unless `key` has a record. Synchronous writes commit together with the record. Any that asynchronous
 * work makes on its way do not, and have to be safe to repeat. Results that `keep` rejects get no record, and
 * the others are recorded as `mask` gives them.
 */
export function once<T>(
  db: Database,
  key: string,
  work: () => WriteResult<T>,
  {
    keep = () => true,
    mask = (result) => result,
  }: { keep?: (result: T) => boolean; mask?: (result: T) => T } = {},
): T | Promise<T> {
  const known = db.get<{ result: string }>('SELECT result FROM receipts WHERE key = ?', key);
  if (known) return JSON.parse(known.result) as T;

  const record = (result: T): T => {
    if (keep(result))
      db.run('INSERT INTO receipts VALUES (?, ?, ?)', key, JSON.stringify(mask(result) ?? null), Date.now());
    return result;
  };
  const finish = (result: T | (() => T)): T =>
    db.transaction(() => record(result instanceof Function ? result() : result));
  // Boxed, because a transaction may not return a promise.
  return db.transaction(() => {
    const result = work();
    return { result: result instanceof Promise ? result.then(finish) : record(result) };
  }).result;
}

export const wasDone = (db: Database, key: string): boolean =>
  db.get('SELECT 1 FROM receipts WHERE key = ?', key) !== undefined;

export function dropOldIdempotencyRecords(db: Database): void {
  db.run('DELETE FROM receipts WHERE created_at < ?', Date.now() - KEPT_MS);
}
