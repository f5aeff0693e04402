import { existsSync } from 'node:fs';
import type { Host } from '../host.ts';
import { backUpForToday, todaysBackup } from '../storage/backups.ts';
import type { Database } from '../storage/database.ts';

/** Timers stand still while the computer sleeps, so one long timer would skip days. */
const LOOK_EVERY_MS = 60 * 60_000;

export interface Backups {
  timer?: NodeJS.Timeout;
  /** The end of the backups that have been asked for, which run one after another. Never rejects. */
  idle: Promise<unknown>;
}

const databasesOf = (host: Host): (() => Database)[] => [
  () => host.db,
  ...host.sessions.existing().map((profile) => () => host.sessions.of(profile).db),
];

function inTurn<T>({ backups }: Host, work: () => Promise<T>): Promise<T> {
  const done = backups.idle.then(work);
  backups.idle = done.catch(() => {});
  return done;
}

export const backUpNow = (host: Host): Promise<string[]> =>
  Promise.all(databasesOf(host).map((open) => inTurn(host, () => backUpForToday(open()))));

function backUpIfDue(host: Host): void {
  // A copy of a home in which nothing has happened would stand as the whole day's backup.
  if (!host.db.get('SELECT 1 FROM tasks') && host.sessions.existing().length === 0) return;
  for (const open of databasesOf(host)) {
    inTurn(host, async () => {
      if (!host.leaving && !existsSync(todaysBackup(open().file))) await backUpForToday(open());
    }).catch(host.fault);
  }
}

export function keepBackups(host: Host): void {
  if (host.backups.timer) return;
  backUpIfDue(host);
  host.backups.timer = setInterval(() => backUpIfDue(host), LOOK_EVERY_MS).unref();
}

export async function stopBackups({ backups }: Host): Promise<void> {
  clearInterval(backups.timer);
  await backups.idle;
}
