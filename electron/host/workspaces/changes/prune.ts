// Deletes the versions that nothing needs, as soon as whatever last used them lets go.
import { rmSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { withLock } from '#host/base/utils/lock.ts';
import { eachInSlices } from '#host/base/utils/slices.ts';
import { isPackInBaseline } from '#host/state/changes/baselines.ts';
import { forgetPaths, neededInPack, neededVersions } from '#host/state/changes/changes.ts';
import { readFlag, writeFlag } from '#host/state/databases/board.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { nullIfGone } from '#host/workspaces/folders/local-survey.ts';
import { secretsIn } from '#host/workspaces/folders/unread.ts';
import { type Pack, packsIn, removePack } from './packs.ts';
import { type Hold, storeOf, unpackVersions } from './versions.ts';

/** How long a folder's versions wait for its next run, which would otherwise copy them all again. */
const LINGER_MS = 10 * 60_000;
/** A pack of which more is needed stays whole. */
const MOST_UNPACKED = 2000;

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
  await eachInSlices(names, (name) => {
    if (needed.has(name)) return;
    // A draft may be anyone's. Nothing is awaited between the look and the deletion.
    const isHeld = name.startsWith('.') ? all.size > 0 : all.values().some(({ hashes }) => hashes.has(name));
    if (!isHeld) rmSync(join(storeOf(host.home), name), { force: true });
  });
}

/** Takes what is still needed out of each pack that no run uses, and deletes it. */
async function deletePacks(host: WorkspacesContext, names: Iterable<string>): Promise<void> {
  const { all } = holdsOf(host);
  for (const name of names) {
    const isHeld = all
      .values()
      .some(({ packs }) => (name.startsWith('.') ? packs.size > 0 : packs.has(name)));
    if (isHeld || isPackInBaseline(host.board, name)) continue;
    const needed = neededInPack(host.board, name, MOST_UNPACKED + 1);
    if (needed.length > MOST_UNPACKED) continue;
    await unpackVersions(host.home, needed);
    await removePack(host.home, name);
  }
}

export function takeHold(host: WorkspacesContext): Hold {
  const hold = { home: host.home, hashes: new Set<string>(), packs: new Set<string>() };
  holdsOf(host).all.add(hold);
  return hold;
}

/** `subject` is who it was held for. It never rejects. */
export const release = (host: WorkspacesContext, hold: Hold, subject?: string): Promise<void> =>
  oneAtATime(host, async () => {
    holdsOf(host).all.delete(hold);
    const own = subject === undefined ? undefined : neededVersions(host.board, subject);
    await deleteUnneeded(
      host,
      [...hold.hashes].filter((hash) => !own?.has(hash)),
    );
    await deletePacks(host, hold.packs);
  });

export const lingeringPack = (host: WorkspacesContext, folder: string): Pack | undefined =>
  holdsOf(host).lingering.get(folder)?.hold.pack;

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
    await deletePacks(host, await packsIn(host.home));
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
