import { backUpForToday, hasTodaysBackup } from '#host/base/storage/backups.ts';
import type { Database } from '#host/base/storage/database.ts';
import { withLock } from '#host/base/utils/lock.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { hasTasks } from '#host/state/board/lists.ts';

/** Timers stand still while the computer sleeps, so one long timer would skip days. */
const LOOK_EVERY_MS = 60 * 60_000;

export interface MaintenanceContext extends EdgesContext {
  backupTimer?: NodeJS.Timeout;
}

const databasesOf = (host: MaintenanceContext): (() => Database)[] => [
  () => host.db,
  ...host.sessions.existing().map((profile) => () => host.sessions.of(profile).db),
];

export const backUpNow = (host: MaintenanceContext): Promise<string[]> =>
  Promise.all(databasesOf(host).map((open) => oneAtATime(host, () => backUpForToday(open()))));

function backUpIfDue(host: MaintenanceContext): void {
  // A copy of a home in which nothing has happened would stand as the whole day's backup.
  if (!hasTasks(host.board) && host.sessions.existing().length === 0) return;
  for (const open of databasesOf(host)) {
    oneAtATime(host, async () => {
      if (!host.leaving && !hasTodaysBackup(open().file)) await backUpForToday(open());
    }).catch(host.fault);
  }
}

export function keepBackups(host: MaintenanceContext): void {
  if (host.backupTimer) return;
  backUpIfDue(host);
  host.backupTimer = setInterval(() => backUpIfDue(host), LOOK_EVERY_MS).unref();
}

/** For all work on the backups. */
export const oneAtATime = <T>({ home }: EdgesContext, work: () => Promise<T>): Promise<T> =>
  withLock(`${home} backups`, work);

/** Resolves when those under way have ended. */
export const stopBackups = (host: MaintenanceContext): Promise<void> => {
  clearInterval(host.backupTimer);
  return oneAtATime(host, async () => {});
};
