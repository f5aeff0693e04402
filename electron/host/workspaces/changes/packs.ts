// A pack holds the small files of a large folder as a run found them. Making, finding and deleting a version for each
// would take many times as long. Beside it is its list, which stands in for those files in a stored baseline.
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Batch, Hashes } from '#files/packer/packer.ts';
import { writeWhole } from '#files/write.ts';
import { eachInSlices } from '#host/base/utils/slices.ts';
import type { Entry, Item, Listing } from '#host/state/changes/entry.ts';
import { batchesOf, hashOf } from '#host/workspaces/folders/folder.ts';
import { isSettled, rememberHash } from '#host/workspaces/folders/local-folder.ts';
import { nullIfGone, unlessGone } from '#host/workspaces/folders/local-survey.ts';
import { fileAt } from '#host/workspaces/folders/names.ts';

export interface Pack {
  name: string;
  /** Its list. No entry of it is ever changed. */
  files: Listing;
  /** When the reading began. */
  readAt: number;
  bytes: number;
}

const packsOf = (home: string): string => join(home, 'kanban', 'packs');
const packAt = (home: string, name: string): string => join(packsOf(home), `${name}.pack`);
const listAt = (home: string, name: string): string => join(packsOf(home), `${name}.list`);

export const packName = (): string => randomBytes(6).toString('hex');

/** Windows cannot open a folder, and needs no such step. */
export async function flushFolder(path: string): Promise<void> {
  const folder = await open(path).catch(nullIfGone);
  await folder
    ?.sync()
    .catch(nullIfGone)
    .finally(() => folder.close());
}

/** Gives each entry its hash and its place, or none if the file has changed or cannot be read. */
export async function writePack(
  { home, workers }: { home: string; workers: { entry: string } },
  name: string,
  root: string,
  items: Item[],
): Promise<Pack> {
  const pack: Pack = { name, files: new Map(), readAt: Date.now(), bytes: 0 };
  const lines: string[] = [];
  function jobOf(batch: Item[]): [Batch, (hashes: Hashes) => void] {
    const sizes = batch.map(([, { size }]) => size);
    let at = pack.bytes;
    pack.bytes += sizes.reduce((sum, size) => sum + size, 0);
    function note(hashes: Hashes): void {
      const packed = batch.filter(([path, entry], index) => {
        const place = (at += entry.size) - entry.size;
        entry.hash = hashes[index] ?? null;
        entry.packed = entry.hash ? [name, place] : undefined;
        rememberHash(entry, pack.readAt);
        return entry.hash && pack.files.set(path, entry);
      });
      lines.push(`${JSON.stringify(packed)}\n`);
    }
    return [{ files: batch.map(([path]) => fileAt(root, path)), sizes, at }, note];
  }
  await mkdir(packsOf(home), { recursive: true, mode: 0o700 });
  const { packInto } = await import('#files/packer/packer.ts');
  await packInto(packAt(home, name), workers.entry, batchesOf(items).values().map(jobOf));
  // Like the baseline that names it, the list outlives a power cut.
  await writeWhole(listAt(home, name), lines, { mode: 0o600 });
  await flushFolder(packsOf(home));
  return pack;
}

export const isWhole = (home: string, { name, bytes }: Pack): boolean =>
  statSync(packAt(home, name), { throwIfNoEntry: false })?.size === bytes &&
  statSync(listAt(home, name), { throwIfNoEntry: false }) !== undefined;

/** Gives the entry its hash and its place, if the pack has the file as it is now. */
export function findInPack({ files, readAt }: Pack, [path, entry]: Item): void {
  const packed = files.get(path);
  if (packed?.stamp !== entry.stamp || !isSettled(packed, readAt)) return;
  if (packed.ignored !== entry.ignored || packed.mode !== entry.mode || entry.unread) return;
  entry.hash = packed.hash;
  entry.packed = packed.packed;
}

/** Null when it is missing. */
export async function readList(home: string, name: string): Promise<Listing | null> {
  const text = await readFile(listAt(home, name), 'utf8').catch(nullIfGone);
  if (text === null) return null;
  const files: Listing = new Map();
  await eachInSlices(text.split('\n').slice(0, -1), (line) => {
    for (const item of JSON.parse(line) as Item[]) files.set(...item);
  });
  return files;
}

/** Null when it is damaged, or in no pack, or no longer. */
export function readPacked(home: string, { packed, size, hash }: Entry): Buffer | null {
  if (!packed) return null;
  const content = Buffer.alloc(size);
  const read = unlessGone(() => {
    const fd = openSync(packAt(home, packed[0]), 'r');
    try {
      return readSync(fd, content, 0, size, packed[1]);
    } finally {
      closeSync(fd);
    }
  });
  return read === size && hashOf(content) === hash ? content : null;
}

/** Also a list's draft, which `removePack` takes like a pack. */
export async function packsIn(home: string): Promise<string[]> {
  const files = (await readdir(packsOf(home)).catch(nullIfGone)) ?? [];
  return [...new Set(files.map((file) => parse(file).name))];
}

export async function removePack(home: string, name: string): Promise<void> {
  for (const end of ['list', 'part', 'pack'])
    await rm(join(packsOf(home), `${name}.${end}`), { force: true });
}
