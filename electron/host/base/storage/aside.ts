// A statement that goes through a whole file cannot be cut into slices, so on a large file it has a thread of its own.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { withLock } from '#host/base/utils/lock.ts';
import { explaining, requireSound, SOUNDNESS } from './faults.ts';

/** A smaller file is gone through sooner than a thread starts. */
const ASIDE_FROM_BYTES = 2 * 1024 * 1024;

interface Job {
  file: string;
  sql: string;
  values: unknown[];
}

type Outcome = { value: unknown } | { message: string; code: string };

/** The thread gets this function as text, so it uses nothing from outside itself. */
function outcomeOf(Connection: typeof Sqlite, { file, sql, values }: Job): Outcome {
  let sqlite;
  try {
    sqlite = new Connection(file, { fileMustExist: true });
    const statement = sqlite.prepare(sql);
    return { value: statement.reader ? statement.pluck().get(...values) : void statement.run(...values) };
  } catch (error) {
    const { message, code } = error as { message: string; code: string };
    return { message, code };
  } finally {
    sqlite?.close();
  }
}

async function onThread(job: Job): Promise<Outcome> {
  const script = `const { parentPort, workerData } = require('node:worker_threads');
    parentPort.postMessage((${outcomeOf.toString()})(require(workerData.library), workerData.job));`;
  const library = createRequire(import.meta.url).resolve('better-sqlite3');
  const thread = new Worker(script, { eval: true, workerData: { library, job }, execArgv: [] });
  return (await once(thread, 'message'))[0] as Outcome;
}

async function firstValue(job: Job, blamed: string): Promise<unknown> {
  const isLarge = statSync(job.file).size >= ASIDE_FROM_BYTES;
  const outcome = isLarge ? await withLock('SQLite’s thread', () => onThread(job)) : outcomeOf(Sqlite, job);
  return explaining(blamed, () => {
    if ('value' in outcome) return outcome.value;
    throw new Sqlite.SqliteError(outcome.message, outcome.code);
  });
}

/** For a file that nothing else writes to meanwhile. */
export const runAside = async (file: string, sql: string, ...values: unknown[]): Promise<void> =>
  void (await firstValue({ file, sql, values }, file));

/** Reads every page, and rejects if one is wrong. `blamed` is the file that the message names. */
export const verifyAside = async (file: string, blamed = file): Promise<void> =>
  requireSound(blamed, await firstValue({ file, sql: SOUNDNESS, values: [] }, blamed));
