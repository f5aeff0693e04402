import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readFile, readlink, rename, rm, rmdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '#files/write.ts';
import { realPath } from '#host/base/files/paths.ts';
import { type Entry, foldersAbove, type Item, type Listing } from '#host/state/changes/entry.ts';
import { ownFilesOf } from '#host/workspaces/layout.ts';
import { LIMITS } from '#shared/workspace.ts';
import {
  batchesOf,
  type Content,
  type Folder,
  hashOf,
  leavesFolder,
  requireInside,
  wholeOf,
} from './folder.ts';
import { itemsAt, localSurvey, nullIfGone, pathsIn } from './local-survey.ts';
import { fileAt } from './names.ts';

/** Some file systems count in two seconds, so a file this new can change again with no change to its stamp. */
const SETTLED_MS = 2000;
const REMEMBERED_FILES = 4 * LIMITS.folderEntries;
/** How much of a folder is compared by content when it is synced. */
const HASHED_BYTES = 500 * 1024 * 1024;

/** The hashes of this machine's files by stamp, so that a file is read again only when it changes. */
const remembered = new Map<string, string>();

export const rememberedHash = ({ stamp }: Entry): string | null => remembered.get(stamp) ?? null;

/** `readAt` is when the reading began. */
export function rememberHash({ stamp, hash, changedAt = Infinity }: Entry, readAt: number): void {
  if (remembered.size >= REMEMBERED_FILES) remembered.clear();
  if (hash && changedAt < readAt - SETTLED_MS) remembered.set(stamp, hash);
}

/** Every entry, shallowest first, with no hashes. */
export async function* walk(home: string, folder: string, skipped: string[]): AsyncGenerator<Item> {
  const root = realPath(folder);
  const isOwn = ownFilesOf(home);
  const folders = [''];
  for (const inside of folders) {
    const paths = (await pathsIn(root, inside)).filter(
      (path) => !skipped.includes(path.slice(path.lastIndexOf('/') + 1)) && !isOwn(join(root, path)),
    );
    for (const item of await itemsAt(root, paths)) {
      if (item[1].kind === 'folder') folders.push(item[0]);
      yield item;
    }
  }
}

export function localFolder(home: string, root: string): Folder {
  const read: Folder['read'] = (items) =>
    Promise.all(
      items.map(([path, { kind }]) => {
        const file = fileAt(root, requireInside(path));
        return (kind === 'link' ? readlink(file, 'buffer') : readFile(file)).catch(nullIfGone);
      }),
    );

  async function addHashes(listing: Listing, listedAt: number): Promise<void> {
    let budget = HASHED_BYTES;
    const wanted = [...listing].filter(
      ([, { kind, size }]) => kind !== 'folder' && size <= LIMITS.fileBytes && (budget -= size) >= 0,
    );
    for (const [, entry] of wanted) entry.hash = rememberedHash(entry);
    for (const batch of batchesOf(wanted.filter(([, { hash }]) => !hash))) {
      const contents = await read(batch);
      batch.forEach(([, entry], index) => (entry.hash = contents[index] ? hashOf(contents[index]) : null));
    }
    for (const [, entry] of wanted) rememberHash(entry, listedAt);
  }

  /** The absolute path, once it is known that no link on the way leads elsewhere. */
  async function reach(path: string): Promise<string | Buffer> {
    for (const folder of foldersAbove(requireInside(path))) {
      const stats = await lstat(fileAt(root, folder)).catch(nullIfGone);
      if (stats?.isSymbolicLink()) throw leavesFolder(path);
    }
    return fileAt(root, path);
  }

  /** For what `writeWhole` cannot put in place: a link, a file where a link is, and a name that is not text. */
  async function replace(target: string | Buffer, { kind, mode }: Entry, content: Content): Promise<void> {
    const draft = join(root, `.troupe-${randomUUID()}.part`);
    if (kind === 'link') await symlink(await wholeOf(content), draft);
    else await writeWhole(draft, content, { mode });
    await rename(draft, target).finally(() => rm(draft, { force: true }));
  }

  return {
    here: root,
    read,
    survey: localSurvey(home, root),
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
      for (const [path, entry, content] of items) {
        const { kind, mode } = entry;
        const target = await reach(path);
        const isLink = (await lstat(target).catch(nullIfGone))?.isSymbolicLink();
        await mkdir(fileAt(root, foldersAbove(path).at(-1) ?? ''), { recursive: true });
        if (kind === 'folder') {
          if (isLink) await rm(target);
          await mkdir(target, { recursive: true, mode: mode | 0o700 });
        } else if (kind === 'link' || isLink || typeof target !== 'string')
          await replace(target, entry, content);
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
