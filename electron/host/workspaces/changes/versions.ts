// The kept versions of files, each under the hash of its content, so that one is stored once for all tasks and chats.
import { randomUUID } from 'node:crypto';
import { constants, readFileSync, statSync } from 'node:fs';
import { copyFile, mkdir, open, readFile, rename, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { writeWhole } from '#files/write.ts';
import { severalAtOnce } from '#host/base/utils/several.ts';
import { eachInSlices, filterInSlices } from '#host/base/utils/slices.ts';
import { type Entry, fileIn, type Item } from '#host/state/changes/entry.ts';
import { batchesOf, type Content, type Folder, hashOf } from '#host/workspaces/folders/folder.ts';
import {
  hashOfFile,
  piecesOf,
  rememberedHash,
  rememberHash,
  WHOLE_BYTES,
} from '#host/workspaces/folders/local-folder.ts';
import { nullIfGone, unlessGone } from '#host/workspaces/folders/local-survey.ts';
import { fileAt } from '#host/workspaces/folders/names.ts';
import { rankOf } from '#host/workspaces/folders/unread.ts';
import { LIMITS } from '#shared/workspace.ts';
import { flushFolder, type Pack, readPacked } from './packs.ts';

/** The store, as one recording or undo uses it. No version that it has asked for is pruned until it is released. */
export interface Hold {
  home: string;
  hashes: Set<string>;
  packs: Set<string>;
  /** The one that its baseline uses. */
  pack?: Pack;
}

export const storeOf = (home: string): string => join(home, 'kanban', 'versions');

const versionAt = (home: string, hash: string): string => join(storeOf(home), hash);

const SMALL_BYTES = 64 * 1024;

/** Null when it is missing or damaged. A small one takes less time to read than to hand to a thread and back. */
export async function readVersion(home: string, entry: Entry): Promise<Buffer | null> {
  const { hash, size } = entry;
  if (!hash) return null;
  await setImmediate();
  // In this order, since a version is stored by itself before its pack is deleted.
  const packed = readPacked(home, entry);
  if (packed) return packed;
  const file = versionAt(home, hash);
  const content =
    size > SMALL_BYTES ? await readFile(file).catch(nullIfGone) : unlessGone(() => readFileSync(file));
  return content && hashOf(content) === hash ? content : null;
}

export async function isIntact(home: string, entry: Entry): Promise<boolean> {
  const { hash, size } = entry;
  if (!hash) return false;
  if (size <= WHOLE_BYTES) return (await readVersion(home, entry)) !== null;
  return (await hashOfFile(versionAt(home, hash)).catch(nullIfGone)) === hash;
}

/** What to write for an entry whose version is intact. */
export async function contentOf(home: string, entry: Entry): Promise<Content> {
  if (!entry.hash) return Buffer.alloc(0);
  const file = versionAt(home, entry.hash);
  if (entry.size > WHOLE_BYTES)
    return { [Symbol.asyncIterator]: () => piecesOf(file)[Symbol.asyncIterator]() };
  return readPacked(home, entry) ?? readFile(file);
}

/** A full disk, or a power cut, leaves a version that is too short. */
function isStored({ home, hashes }: Hold, { hash, size }: Entry): boolean {
  if (!hash) return false;
  hashes.add(hash);
  return statSync(versionAt(home, hash), { throwIfNoEntry: false })?.size === size;
}

const isLarge = (folder: Folder, [, { size }]: Item): boolean => folder.here !== null && size > WHOLE_BYTES;

/** A clone where the file system makes them, which takes no room. It is hashed as it was copied. */
async function storeLarge(hold: Hold, source: string | Buffer, entry: Entry): Promise<void> {
  const draft = versionAt(hold.home, `.${randomUUID()}.part`);
  try {
    await copyFile(source, draft, constants.COPYFILE_FICLONE);
    const hash = await hashOfFile(draft);
    hold.hashes.add(hash);
    const { size } = statSync(draft);
    await rename(draft, versionAt(hold.home, hash));
    Object.assign(entry, { hash, size });
  } finally {
    await rm(draft, { force: true });
  }
}

async function storeSmall(hold: Hold, content: Buffer, entry: Entry): Promise<void> {
  // Hashed here, since the file may have changed after it was listed.
  const stored = { ...entry, hash: hashOf(content), size: content.length };
  if (!isStored(hold, stored)) await writeWhole(versionAt(hold.home, stored.hash), content, { flush: false });
  Object.assign(entry, stored);
}

/** `onFailure` hears why a file could not be stored, and may throw to end it all. */
async function store(
  hold: Hold,
  folder: Folder,
  items: Item[],
  onFailure: (error: unknown) => void,
): Promise<void> {
  const readAt = Date.now();
  for (const [, entry] of items) entry.hash = null;
  for (const batch of batchesOf(items.filter((item) => !isLarge(folder, item)))) {
    const contents = await folder.read(batch);
    const outcomes = await Promise.allSettled(
      batch.map(async ([, entry], index) => contents[index] && storeSmall(hold, contents[index], entry)),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') onFailure(outcome.reason);
  }
  for (const [path, entry] of items.filter((item) => isLarge(folder, item)))
    await storeLarge(hold, fileAt(folder.here as string, path), entry).catch(onFailure);
  if (folder.here !== null) for (const [, entry] of items) rememberHash(entry, readAt);
}

const makeStore = (home: string): Promise<unknown> => mkdir(storeOf(home), { recursive: true, mode: 0o700 });

type Room = Record<'all' | 'ignored' | 'disk', number>;

/** By rank and then smallest first, unless there is room for all. */
function inOrderOfWorth(files: Item[], room: Room): Item[] {
  let [all, ignored] = [0, 0];
  for (const [, entry] of files) {
    all += entry.size;
    if (entry.ignored) ignored += entry.size;
  }
  if (all <= Math.min(room.all, room.disk) && ignored <= room.ignored) return files;
  return files
    .map((item) => ({ item, rank: rankOf(item) }))
    .sort((a, b) => a.rank - b.rank || a.item[1].size - b.item[1].size)
    .map(({ item }) => item);
}

/** The files that are yet to be stored, as far as the limits and the disk allow. Those past them lose their hashes. */
export async function missingVersions(hold: Hold, folder: Folder, items: Iterable<Item>): Promise<Item[]> {
  const files = await filterInSlices(items, ([, entry]) => fileIn(entry) && !entry.unread);
  if (files.length === 0) return [];
  await makeStore(hold.home);
  const { bavail, bsize } = await statfs(storeOf(hold.home));
  // Keeping a copy must not be what fills the disk.
  const left: Room = { all: LIMITS.folderBytes, ignored: LIMITS.ignoredBytes, disk: (bavail * bsize) / 2 };
  const missing: Item[] = [];
  await eachInSlices(inOrderOfWorth(files, left), (item) => {
    const [, entry] = item;
    const { size, ignored, packed } = entry;
    if (folder.here !== null && !packed) entry.hash = rememberedHash(entry);
    const isWanted =
      size <= left.all && (!ignored || size <= left.ignored) && (folder.here !== null || entry.hash);
    const isThere = isWanted && (packed || isStored(hold, entry));
    if (!isThere && (!isWanted || size > left.disk)) {
      Object.assign(entry, { hash: null, packed: undefined });
      return;
    }
    left.all -= size;
    if (ignored) left.ignored -= size;
    if (isThere) return;
    left.disk -= size;
    missing.push(item);
  });
  return missing;
}

/** One that fails has no hash, so that destroying it asks first. */
export const storeVersions = (hold: Hold, folder: Folder, items: Item[]): Promise<void> =>
  store(hold, folder, items, () => {});

/** Afterwards an entry has a hash only if its content is stored. */
export const keepVersions = async (hold: Hold, folder: Folder, items: Item[]): Promise<void> =>
  storeVersions(hold, folder, await missingVersions(hold, folder, items));

/** Stores these packed versions by themselves, on the disk, or rejects. One that is damaged is left out. */
export async function unpackVersions(home: string, entries: Entry[]): Promise<void> {
  await makeStore(home);
  await severalAtOnce(entries, async (entry) => {
    const content = readPacked(home, entry);
    if (content) await writeWhole(versionAt(home, entry.hash as string), content);
  });
  await flushFolder(storeOf(home));
}

/** For files that are about to be replaced: stores each one intact and on the disk, whatever its size, or rejects. */
export async function secureVersions(hold: Hold, folder: Folder, items: Item[]): Promise<void> {
  const missing: Item[] = [];
  await severalAtOnce(items, async (item) => {
    const [, entry] = item;
    if (isStored(hold, entry) && (await isIntact(hold.home, entry))) return;
    if (entry.hash) await rm(versionAt(hold.home, entry.hash), { force: true });
    missing.push(item);
  });
  await makeStore(hold.home);
  await store(hold, folder, missing, (error) => {
    throw error;
  });
  await severalAtOnce(new Set(items.flatMap(([, entry]) => entry.hash ?? [])), async (hash) => {
    const file = await open(versionAt(hold.home, hash));
    // Windows flushes only a file that is open for writing.
    await file
      .sync()
      .catch(nullIfGone)
      .finally(() => file.close());
  });
}
