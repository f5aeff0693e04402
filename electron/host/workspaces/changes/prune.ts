// Deletes the versions that nothing needs, as soon as whatever last used them lets go.
import { rmSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { withLock } from '#host/base/utils/lock.ts';
import { forgetPaths, neededVersions } from '#host/state/changes/changes.ts';
import { readFlag, writeFlag } from '#host/state/databases/board.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { nullIfGone } from '#host/workspaces/folders/local-survey.ts';
import { secretsIn } from '#host/workspaces/folders/unread.ts';
import { type Hold, storeOf } from './versions.ts';

/** How long a folder's versions wait for its next run, which would otherwise copy them all again. */
const LINGER_MS = 10 * 60_000;
const DELETED_AT_ONCE = 200;

interface Holds {
  all: Set<Hold>;
  /** By folder. */
  lingering: Map<string, { hold: Hold; timer: NodeJS.Timeout }>;
}

const holdsByHost = new WeakMap<WorkspacesContext, Holds>();

function holdsOf(host: WorkspacesContext): Holds {
  if (!holdsByHost.has(host)) holdsByHost.set(host, { all: new Set(), lingering: new Map() });
  return holdsByHost.get(host) as Holds;
}

/** Holds are let go under the same lock, so that no version passes from a hold to a row unseen by a pruning. */
const oneAtATime = (host: WorkspacesContext, work: () => Promise<void>): Promise<void> =>
  withLock(storeOf(host.home), work).catch(host.fault);

async function deleteUnneeded(host: WorkspacesContext, names: string[]): Promise<void> {
  if (names.length === 0) return;
  const { all } = holdsOf(host);
  const needed = neededVersions(host.board);
  for (const [index, name] of names.filter((it) => !needed.has(it)).entries()) {
    // A draft may be anyone's. Nothing is awaited between the look and the deletion.
    const isHeld = name.startsWith('.') ? all.size > 0 : all.values().some(({ hashes }) => hashes.has(name));
    if (!isHeld) rmSync(join(storeOf(host.home), name), { force: true });
    if ((index + 1) % DELETED_AT_ONCE === 0) await setImmediate();
  }
}

export function takeHold(host: WorkspacesContext): Hold {
  const hold = { home: host.home, hashes: new Set<string>() };
  holdsOf(host).all.add(hold);
  return hold;
}

/** `subject` is who it was held for. It never rejects. */
export const release = (host: WorkspacesContext, hold: Hold, subject?: string): Promise<void> =>
  oneAtATime(host, () => {
    holdsOf(host).all.delete(hold);
    const own = subject === undefined ? undefined : neededVersions(host.board, subject);
    return deleteUnneeded(
      host,
      [...hold.hashes].filter((hash) => !own?.has(hash)),
    );
  });

export function stopLingering(host: WorkspacesContext, folder: string): void {
  const { lingering } = holdsOf(host);
  const found = lingering.get(folder);
  if (!found) return;
  lingering.delete(folder);
  clearTimeout(found.timer);
  void release(host, found.hold);
}

/** Releases the hold only when the folder has had no run for a while. */
export function linger(host: WorkspacesContext, hold: Hold, folder: string): void {
  stopLingering(host, folder);
  const timer = setTimeout(() => stopLingering(host, folder), LINGER_MS).unref();
  holdsOf(host).lingering.set(folder, { hold, timer });
  if (readFlag(host.db, 'lingering') === undefined) writeFlag(host.db, 'lingering', 'true');
}

/** Resolves when all pruning that is due has been done. */
export function finishPruning(host: WorkspacesContext): Promise<void> {
  for (const folder of holdsOf(host).lingering.keys()) stopLingering(host, folder);
  return oneAtATime(host, async () => {
    if (holdsOf(host).all.size === 0 && readFlag(host.db, 'lingering')) writeFlag(host.db, 'lingering', null);
  });
}

/** Looks at the whole store: for when rows have been deleted, or a host has died. It never rejects. */
export function sweepVersions(host: WorkspacesContext): Promise<void> {
  void finishPruning(host);
  return oneAtATime(host, async () => {
    await deleteUnneeded(host, (await readdir(storeOf(host.home)).catch(nullIfGone)) ?? []);
    if (holdsOf(host).all.size === 0) writeFlag(host.db, 'unswept', null);
  });
}

/** For a host that starts. The first release kept every version for good, those of credentials among them. */
export function sweepOldVersions(host: WorkspacesContext): void {
  const isUpgrade = readFlag(host.db, 'unswept') !== undefined;
  if (isUpgrade)
    host.db.transaction(() => forgetPaths(host.board, (workspace) => secretsIn(workspace, host.home)));
  if (isUpgrade || readFlag(host.db, 'lingering') !== undefined) void sweepVersions(host);
}
