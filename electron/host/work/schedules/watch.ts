// Turns what has changed in a watched folder into events. The system's watcher only says when to look: what counts is
// how the files differ from their stored stamps, so nothing is lost while Troupe is closed.
import { basename, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { LONGEST_BURST_MS, SETTLE_MS } from '#host/state/schedules/due.ts';
import { addEvent, backlogOf, saveStamp, stampsOf } from '#host/state/schedules/events.ts';
import { firingsOf, isAtWork } from '#host/state/schedules/firings.ts';
import {
  activeSchedules,
  failureOf,
  findSchedule,
  withdrawFailure,
} from '#host/state/schedules/schedules.ts';
import type { FolderWatch, WorkContext } from '#host/work/context.ts';
import { wake } from '#host/work/tasks/dispatch/dispatcher.ts';
import { inBackground } from '#host/work/tasks/set-up/background.ts';
import { watchFolder } from '#host/workspaces/changes/watcher.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import { watchedPath } from '#shared/schedule.ts';
import { reportFailure } from './failure.ts';
import { type Files, isIgnored, readWatched } from './folder.ts';

/** A network drive reports no change that another computer makes. */
const LOOK_AGAIN_MS = 60_000;

function startWatch(host: WorkContext, path: string): FolderWatch {
  const onChange = (inner: string): void => {
    if (watch.lookAt === 0 || (inner !== basename(path) && isIgnored(basename(inner)))) return;
    watch.lookAt = 0;
    wake(host);
  };
  const watch: FolderWatch = { path, lookAt: 0, isLooking: false, watcher: watchFolder(path, onChange) };
  return watch;
}

/** The files as they stand once the burst is over. One that is still being written then is listed in `unsettled`. */
async function readSettled(
  read: () => Promise<Files>,
  isNew: (path: string, stamp: string) => boolean,
  signal: AbortSignal,
): Promise<{ files: Files; unsettled: Set<string> }> {
  const deadline = performance.now() + LONGEST_BURST_MS;
  for (let before: Files = new Map(); ;) {
    const files = await read();
    const moving = [...files].filter(
      ([path, { stamp }]) => isNew(path, stamp) && before.get(path)?.stamp !== stamp,
    );
    if (moving.length === 0 || performance.now() > deadline)
      return { files, unsettled: new Set(moving.map(([path]) => path)) };
    before = files;
    await setTimeout(SETTLE_MS, undefined, { signal });
  }
}

async function look(
  host: WorkContext,
  schedule: ScheduleSettings,
  watch: FolderWatch,
  signal: AbortSignal,
): Promise<void> {
  const { board, home } = host;
  const { id } = schedule;
  const known = stampsOf(board, id);
  const read = (): Promise<Files> => {
    watch.lookAt = performance.now() + LOOK_AGAIN_MS;
    // Each folder is watched anew before it is read, so none that has gone stays watched.
    watch.watcher.close();
    watch.watcher.add('');
    return readWatched(home, watch.path, (folder) => watch.watcher.add(relative(watch.path, folder)));
  };
  const { files, unsettled } = await readSettled(read, (path, stamp) => known.get(path) !== stamp, signal);
  const now = findSchedule(board, id);
  const isOutdated = now?.paused !== false || now.schedule !== schedule.schedule || isAtWork(board, id);
  if (isOutdated || unsettled.size > 0) watch.lookAt = 0;
  if (isOutdated) return;
  board.db.transaction(() => {
    // Read again, since a firing that was started by hand may have stamped its own work meanwhile.
    const stamps = stampsOf(board, id);
    if (!backlogOf(board, id) && firingsOf(board, id, 1)[0]?.outcome === 'failed') withdrawFailure(board, id);
    for (const path of stamps.keys()) if (!files.has(path)) saveStamp(board, id, path, null);
    for (const [path, { stamp }] of files) {
      if (stamps.get(path) === stamp || unsettled.has(path)) continue;
      saveStamp(board, id, path, stamp);
      addEvent(board, id, { kind: 'file', name: path });
    }
  });
}

function startLook(host: WorkContext, schedule: ScheduleSettings, watch: FolderWatch): void {
  inBackground(host, `watch of ${schedule.id}`, async (signal) => {
    watch.isLooking = true;
    try {
      await look(host, schedule, watch, signal);
    } catch (error) {
      if (signal.aborted) watch.lookAt = 0;
      if (!(error instanceof Refusal)) throw error;
      if (findSchedule(host.board, schedule.id)?.paused === false && !failureOf(host.board, schedule.id))
        host.db.transaction(() => reportFailure(host.board, schedule, Date.now(), phraseOf(error)));
    } finally {
      watch.isLooking = false;
      wake(host);
    }
  });
}

/** Keeps a watcher on each watched folder, and looks at those that may have changed. Returns when to look again. */
export function watchFolders(host: WorkContext): number {
  const { watches } = host.dispatch;
  const wanted = activeSchedules(host.board).filter(({ schedule }) => watchedPath(schedule));
  for (const [id, { path, watcher }] of watches) {
    if (wanted.some((it) => it.id === id && watchedPath(it.schedule) === path)) continue;
    watcher.close();
    watches.delete(id);
  }
  for (const schedule of wanted) {
    const watch = watches.get(schedule.id) ?? startWatch(host, watchedPath(schedule.schedule) as string);
    watches.set(schedule.id, watch);
    // While a firing is at work, its own changes have yet to be told from the others.
    if (isAtWork(host.board, schedule.id)) watch.lookAt = 0;
    else if (watch.lookAt <= performance.now()) startLook(host, schedule, watch);
  }
  return wanted.length > 0 ? Date.now() + LOOK_AGAIN_MS : Infinity;
}
