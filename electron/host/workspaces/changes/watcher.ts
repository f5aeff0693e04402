// Names the paths in a folder that may have changed, so that no step has to scan it. `chokidar`, and Node's own
// recursive watcher on Linux, scan the folder themselves, watch every file and report late.
import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileAt, nameOf } from '#host/workspaces/folders/names.ts';

/** Linux has an event ready once the change is made. Elsewhere one comes some tens of milliseconds later. */
export const IS_PROMPT = process.platform === 'linux';

/** Linux drops events, and says nothing, once 16,384 wait for a process. */
const NEAR_OVERFLOW = 16_000;
let eventsInTurn = 0;
let overflows = 0;

/** The event loop reads all the events that wait in one turn. */
function countEvent(): void {
  if (eventsInTurn === 0) void setImmediate().then(() => (eventsInTurn = 0));
  if (++eventsInTurn === NEAR_OVERFLOW) overflows += 1;
}

export interface Watcher {
  /** Call it before the folder is read. */
  add(this: void, folder: string): void;
  remove(folder: string): void;
  /** Whether a change may have gone unreported since the last time that this was asked. */
  hasMissed(): boolean;
  close(): void;
}

/** Resolves once the event loop has read the events that are ready now. */
export async function eventsSoFar(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

export function watchFolder(root: string, onChange: (path: string) => void): Watcher {
  const watchers = new Map<string, FSWatcher>();
  const identity = (): string => {
    const stats = lstatSync(root, { throwIfNoEntry: false });
    return `${stats?.ino}:${stats?.birthtimeMs}`;
  };
  let [watched, counted, isBroken] = [identity(), overflows, false];

  function remove(folder: string): void {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  }

  return {
    remove,
    add(folder) {
      if (isBroken || (!IS_PROMPT && folder !== '')) return;
      const options = { persistent: false, recursive: !IS_PROMPT, encoding: 'buffer' } as const;
      try {
        const watcher = watch(fileAt(root, folder), options, (_event, name) => {
          countEvent();
          const inner = name ? nameOf(name).replaceAll(sep, '/') : '';
          onChange([folder, inner].filter(Boolean).join('/'));
        });
        // Only now, so that no event falls between the old one and the new.
        remove(folder);
        watchers.set(
          folder,
          watcher.on('error', () => (isBroken = true)),
        );
      } catch (error) {
        // Such as when the system has no watches left.
        if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? ''))
          isBroken = true;
      }
    },
    hasMissed() {
      const missed = isBroken || watched !== identity() || counted !== overflows;
      [watched, counted] = [identity(), overflows];
      return missed;
    },
    close() {
      for (const folder of watchers.keys()) remove(folder);
    },
  };
}
