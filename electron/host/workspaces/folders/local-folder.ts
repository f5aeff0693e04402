import type { BigIntStats } from 'node:fs';
import { lstat, mkdir, readdir, readFile, readlink, rm, rmdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '#files/write.ts';
import { realPath } from '#host/base/files/paths.ts';
import type { Entry, Item, Listing } from '#host/state/changes/entry.ts';
import { ownFilesOf } from '#host/workspaces/layout.ts';
import { LIMITS } from '#shared/workspace.ts';
import { batchesOf, type Folder, hashOf, leavesFolder, requireInside } from './folder.ts';

/** Some file systems count in two seconds, so a file this new can change again with no change to its stamp. */
const SETTLED_MS = 2000;
const REMEMBERED_FOLDERS = 8;

/** The hashes of the folders that were listed last, by stamp, so that a file is read again only when it changes. */
const remembered = new Map<string, Map<string, string>>();

/** A task's processes, and the person, go on working while a folder is read. */
function nullIfGone(error: NodeJS.ErrnoException): null {
  if (['ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL', 'EACCES', 'EPERM'].includes(error.code ?? '')) return null;
  throw error;
}

function entryOf(stats: BigIntStats): Entry | null {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() && 'link';
  if (!kind) return null;
  const stamp = [stats.ctimeMs, stats.mtimeNs, stats.ino, stats.size].join(':');
  return {
    kind,
    size: kind === 'folder' ? 0 : Number(stats.size),
    mode: Number(stats.mode) & 0o777,
    hash: null,
    stamp,
  };
}

/** Every entry, shallowest first, with no hashes. */
export async function* walk(home: string, folder: string, skipped: string[]): AsyncGenerator<Item> {
  const root = realPath(folder);
  const isOwn = ownFilesOf(home);
  const prefixes = [''];
  for (const prefix of prefixes) {
    const names = (await readdir(join(root, prefix)).catch(nullIfGone)) ?? [];
    const paths = names
      .filter((name) => !skipped.includes(name) && !isOwn(join(root, prefix, name)))
      .map((name) => prefix + name)
      .sort();
    const stats = await Promise.all(
      paths.map((path) => lstat(join(root, path), { bigint: true }).catch(nullIfGone)),
    );
    for (const [index, path] of paths.entries()) {
      const entry = stats[index] && entryOf(stats[index]);
      if (entry?.kind === 'folder') prefixes.push(`${path}/`);
      if (entry) yield [path, entry];
    }
  }
}

export function localFolder(home: string, root: string): Folder {
  const read: Folder['read'] = (items) =>
    Promise.all(
      items.map(([path, { kind }]) => {
        const file = join(root, requireInside(path));
        return (kind === 'link' ? readlink(file, 'buffer') : readFile(file)).catch(nullIfGone);
      }),
    );

  async function addHashes(listing: Listing, listedAt: number): Promise<void> {
    const known = remembered.get(root);
    let budget = LIMITS.folderBytes;
    const wanted = [...listing].filter(
      ([, { kind, size }]) => kind !== 'folder' && size <= LIMITS.fileBytes && (budget -= size) >= 0,
    );
    for (const [, entry] of wanted) entry.hash = known?.get(entry.stamp) ?? null;
    for (const batch of batchesOf(wanted.filter(([, { hash }]) => !hash))) {
      const contents = await read(batch);
      batch.forEach(([, entry], index) => (entry.hash = contents[index] ? hashOf(contents[index]) : null));
    }

    const settled = wanted.flatMap(([, { stamp, hash }]): [string, string][] =>
      hash && parseInt(stamp) < listedAt - SETTLED_MS ? [[stamp, hash]] : [],
    );
    remembered.delete(root);
    if (settled.length > 0) remembered.set(root, new Map(settled));
    for (const oldest of [...remembered.keys()].slice(0, -REMEMBERED_FOLDERS)) remembered.delete(oldest);
  }

  /** The absolute path, once it is known that no link on the way leads elsewhere. */
  async function reach(path: string): Promise<string> {
    const parts = requireInside(path).split('/');
    for (let depth = 1; depth < parts.length; depth += 1) {
      const stats = await lstat(join(root, ...parts.slice(0, depth))).catch(nullIfGone);
      if (stats?.isSymbolicLink()) throw leavesFolder(path);
    }
    return join(root, path);
  }

  return {
    read,
    async list(skipped) {
      const listedAt = Date.now();
      const listing: Listing = new Map();
      for await (const item of walk(home, root, skipped)) {
        if (listing.set(...item).size > LIMITS.folderEntries) return null;
      }
      await addHashes(listing, listedAt);
      return listing;
    },
    async write(items) {
      for (const [path, { kind, mode }, content] of items) {
        const target = await reach(path);
        const old = await lstat(target).catch(nullIfGone);
        if (old && (old.isSymbolicLink() || kind === 'link')) await rm(target);
        await mkdir(join(target, '..'), { recursive: true });
        if (kind === 'folder') await mkdir(target, { recursive: true, mode: mode | 0o700 });
        else if (kind === 'link') await symlink(content, target);
        else await writeWhole(target, content, { mode });
      }
    },
    async remove(items) {
      for (const [path, { kind }] of items) {
        const target = await reach(path);
        if (kind !== 'folder') await rm(target, { force: true });
        else
          await rmdir(target).catch(
            (error: NodeJS.ErrnoException) => error.code === 'ENOTEMPTY' || nullIfGone(error),
          );
      }
    },
  };
}
