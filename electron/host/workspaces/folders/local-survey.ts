// Lists a folder of this machine for a recording. It reads no file but git's ignore rules.
// It asks with blocking calls, in slices: an awaited call for each file would take ten times as long.
import { type BigIntStats, lstatSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { realPath } from '#host/base/files/paths.ts';
import { eachInSlices } from '#host/base/utils/slices.ts';
import type { Entry, Item, Listing } from '#host/state/changes/entry.ts';
import { LIMITS } from '#shared/workspace.ts';
import type { Folder } from './folder.ts';
import { ignoreRules } from './ignore-rules.ts';
import { fileAt, namesIn } from './names.ts';
import { rankOf, secretsIn, whyUnread } from './unread.ts';

/** Linux takes a file's times from a clock that moves only every few milliseconds. */
const TICK_MS = 10;

/** A task's processes, and the person, go on working while a folder is read. */
export function nullIfGone(error: NodeJS.ErrnoException): null {
  if (['ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL', 'EACCES', 'EPERM'].includes(error.code ?? '')) return null;
  throw error;
}

export function unlessGone<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    return nullIfGone(error as NodeJS.ErrnoException);
  }
}

function entryOf(stats: BigIntStats, path: string): Entry | null {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() && 'link';
  if (!kind) return null;
  const entry: Entry = {
    kind,
    size: kind === 'folder' ? 0 : Number(stats.size),
    mode: Number(stats.mode) & 0o777,
    hash: null,
    stamp: [stats.ctimeMs, stats.mtimeNs, stats.ino, stats.size].join(':'),
    changedAt: Number(stats.ctimeMs),
  };
  if (kind === 'folder' && path.endsWith('/.git')) entry.born = `${stats.ino}:${stats.birthtimeNs}`;
  return entry;
}

/** Visits those of the paths that are there. They have no hashes. */
const visitItems = (root: string, paths: string[], visit: (item: Item) => unknown): Promise<void> =>
  eachInSlices(paths, (path) => {
    const stats = unlessGone(() => lstatSync(fileAt(root, path), { bigint: true, throwIfNoEntry: false }));
    const entry = stats && entryOf(stats, path);
    if (entry) visit([path, entry]);
  });

export async function itemsAt(root: string, paths: string[]): Promise<Item[]> {
  const items: Item[] = [];
  await visitItems(root, paths, (item) => items.push(item));
  return items;
}

export function pathsIn(root: string, folder: string): string[] {
  const names = unlessGone(() => namesIn(fileAt(root, folder))) ?? [];
  return names.sort().map((name) => (folder ? `${folder}/${name}` : name));
}

/** The texts of git's ignore rules for a folder that holds `paths`. */
async function rulesIn(root: string, folder: string, paths: string[]): Promise<string[]> {
  const prefix = folder && `${folder}/`;
  const files = [
    paths.includes(`${prefix}.git`) && `${prefix}.git/info/exclude`,
    paths.includes(`${prefix}.gitignore`) && `${prefix}.gitignore`,
  ].filter((file) => file !== false);
  return Promise.all(
    (await itemsAt(root, files))
      .filter(([, { kind, size }]) => kind === 'file' && size <= LIMITS.fileBytes)
      .map(async ([file]) => (await readFile(fileAt(root, file), 'utf8').catch(nullIfGone)) ?? ''),
  );
}

export function localSurvey(home: string, folder: string): Folder['survey'] {
  const rules = ignoreRules();
  return async ({ known = new Map<string, Entry>(), paths, onFolder } = {}) => {
    const root = realPath(folder);
    const isSecret = secretsIn(root, home);
    const listing: Listing = new Map();
    const waiting: [Item[], Item[], Item[], Item[]] = [[], [], [], []];

    function add(item: Item): void {
      const [path, entry] = item;
      const unread = whyUnread(path, isSecret) ?? (known.get(path)?.unread === 'too_many' && 'too_many');
      if (unread && (unread !== 'too_many' || entry.kind === 'folder')) entry.unread = unread;
      if (path && rules.ignores(item)) entry.ignored = true;
      listing.set(path, entry);
      if (entry.kind === 'folder' && !entry.unread) waiting[rankOf(item)].push(item);
    }

    async function open(item: Item): Promise<void> {
      const [path, entry] = item;
      // A folder that was listed before is listed again whatever it has grown to, or its files would seem deleted.
      const isDue = path === '' || known.get(path)?.kind === 'folder';
      const elsewhere = paths && rankOf(item) > 0 ? known.size : 0;
      const room = isDue ? Infinity : LIMITS.folderEntries - elsewhere - listing.size;
      if (room > 0) onFolder?.(path);
      const inside = room > 0 ? pathsIn(root, path) : [];
      // A folder of the person's own files may cross the limit, where one of build output may not.
      if (room <= 0 || inside.length > room + (rankOf(item) === 0 ? LIMITS.folderEntries : 0)) {
        entry.unread = 'too_many';
        return;
      }
      await rules.learn(path, await rulesIn(root, path, inside));
      await visitItems(root, inside, add);
    }

    await visitItems(root, paths ?? [''], add);
    for (let next; (next = waiting.find((items) => items.length > 0));)
      for (const item of next.splice(0)) await open(item);
    return { listing, slackMs: TICK_MS };
  };
}
