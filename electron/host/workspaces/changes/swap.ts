// Puts versions in the place of a folder's files. An undo and a redo are the same work, in opposite directions.
import { diskFull } from '#files/write.ts';
import { severalAtOnce } from '#host/base/utils/several.ts';
import { eachInSlices } from '#host/base/utils/slices.ts';
import {
  type Entry,
  fileIn,
  foldersAbove,
  isSame,
  type Item,
  type Listing,
} from '#host/state/changes/entry.ts';
import { batchesOf, type Content, type Folder, shallowestFirst } from '#host/workspaces/folders/folder.ts';
import { hashFiles } from '#host/workspaces/folders/local-folder.ts';
import { Refusal } from '#shared/refusal.ts';
import { type ConflictReason, LIMITS } from '#shared/workspace.ts';
import { contentOf, type Hold, isIntact, secureVersions, storeOf } from './versions.ts';

export interface Swap {
  path: string;
  /** What is there unless someone has changed it. */
  expected: Entry | null;
  wanted: Entry | null;
}

const FOLDER: Entry = { kind: 'folder', size: 0, mode: 0, hash: null, stamp: '' };

const itemsIn = (now: Listing, swaps: Swap[]): Item[] =>
  swaps.flatMap(({ path }): Item[] => (now.has(path) ? [[path, now.get(path) as Entry]] : []));

/** The folder as it is, with the hashes of these paths. */
export async function lookAt(folder: Folder, swaps: Swap[]): Promise<Listing> {
  const known = new Map(swaps.flatMap(({ path }) => foldersAbove(path).map((it): Item => [it, FOLDER])));
  const { listing } = await folder.survey({ known });
  if (folder.here !== null) await hashFiles(folder.here, itemsIn(listing, swaps));
  return listing;
}

export interface Judging {
  /** Replaces a file that someone has changed. */
  force: boolean;
  /** The paths that a swap which was cut short may have left empty. */
  midway: Set<string>;
}

async function conflictOf(
  home: string,
  folder: Folder,
  { path, expected, wanted }: Swap,
  now: Listing,
  { force, midway }: Judging,
): Promise<ConflictReason | undefined> {
  const found = now.get(path);
  if (['', ...foldersAbove(path)].some((it) => now.get(it)?.unread)) return 'unrecorded';
  // Back already, by hand or by a swap that was cut short.
  if (isSame(found, wanted)) return undefined;
  if (wanted && fileIn(wanted)) {
    if (!wanted.hash) return 'unrecorded';
    if (!(await isIntact(home, wanted))) return 'damaged';
  }
  // What cannot be read or fetched could not be brought back.
  if (found && fileIn(found) && (folder.here === null ? found.size > LIMITS.syncedBytes : !found.hash))
    return 'blocked';
  return force || isSame(found, expected) || (!found && midway.has(path)) ? undefined : 'edited';
}

/** By path. Also those that have no room: a file stands where their folder was, or a folder in use is in their place. */
export async function conflictsAmong(
  home: string,
  folder: Folder,
  swaps: Swap[],
  now: Listing,
  judging: Judging,
): Promise<Map<string, ConflictReason>> {
  const reasons = new Map<string, ConflictReason>();
  await severalAtOnce(swaps, async (swap) => {
    const reason = await conflictOf(home, folder, swap, now, judging);
    if (reason) reasons.set(swap.path, reason);
  });
  const going = new Set(swaps.flatMap(({ path }) => (reasons.has(path) ? [] : [path])));
  const [files, used] = [new Set<string>(), new Set<string>()];
  await eachInSlices(now, ([path, entry]) => {
    if (going.has(path) && !entry.unread) return;
    if (fileIn(entry)) files.add(path);
    if (entry.unread) used.add(path);
    for (const above of foldersAbove(path)) used.add(above);
  });
  for (const { path, wanted } of swaps) {
    const isCrowded =
      wanted && (foldersAbove(path).some((it) => files.has(it)) || (fileIn(wanted) && used.has(path)));
    if (isCrowded && going.has(path)) reasons.set(path, judging.force ? 'blocked' : 'edited');
  }
  return reasons;
}

const dueAmong = (swaps: Swap[], now: Listing): Swap[] =>
  swaps.filter(({ path, wanted }) => !isSame(now.get(path), wanted));

/** Stores what the swaps would replace, or rejects. Its entries in `now` then have the hashes of what was stored. */
export async function keepReplaced(hold: Hold, folder: Folder, swaps: Swap[], now: Listing): Promise<void> {
  const files = itemsIn(now, dueAmong(swaps, now)).filter(([, entry]) => fileIn(entry));
  await secureVersions(hold, folder, files).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOSPC' ? diskFull(storeOf(hold.home)) : error;
  });
  const [unread] = files.find(([, { hash }]) => !hash) ?? [];
  if (unread === undefined) return;
  throw new Refusal(
    `${unread} could not be read, so no file was changed. Try again.`,
    `无法读取 ${unread}，因此未改动任何文件。请重试。`,
  );
}

/** Deletes last what is not in the way, so that a write which fails leaves every file in the folder. */
export async function applySwaps(home: string, folder: Folder, swaps: Swap[], now: Listing): Promise<void> {
  const due = dueAmong(swaps, now);
  const wanted = due.flatMap(({ path, wanted: entry }): Item[] => (entry ? [[path, entry]] : []));
  const files = new Set(wanted.flatMap(([path, entry]) => (fileIn(entry) ? [path] : [])));
  const folders = new Set(
    wanted.flatMap(([path, entry]) => [...foldersAbove(path), ...(fileIn(entry) ? [] : [path])]),
  );
  const unwanted = itemsIn(now, due)
    .filter(([path, entry]) => !(fileIn(entry) ? files : folders).has(path))
    .sort(shallowestFirst)
    .reverse();
  // On macOS and Windows `Notes` and `notes` are one file, so deleting the one last would delete the other.
  const folded = (path: string): string => path.normalize().toLowerCase();
  const [fileNames, folderNames] = [new Set([...files].map(folded)), new Set([...folders].map(folded))];
  const isInTheWay = ([path]: Item): boolean =>
    folderNames.has(folded(path)) || [...foldersAbove(path), path].some((it) => fileNames.has(folded(it)));

  await folder.remove(unwanted.filter(isInTheWay));
  for (const batch of batchesOf(wanted.sort(shallowestFirst))) {
    const withContent = async (item: Item): Promise<[...Item, Content]> => [
      ...item,
      await contentOf(home, item[1]),
    ];
    await folder.write(await Promise.all(batch.map(withContent)));
  }
  await folder.remove(unwanted.filter((item) => !isInTheWay(item)));
}
