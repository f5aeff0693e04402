import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, mkdir, readFile, readlink, rename, rm, rmdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '#files/write.ts';
import { realPath } from '#host/base/files/paths.ts';
import { severalAtOnce } from '#host/base/utils/several.ts';
import { filterInSlices } from '#host/base/utils/slices.ts';
import { type Entry, fileIn, foldersAbove, type Item, type Listing } from '#host/state/changes/entry.ts';
import { ownFilesOf } from '#host/workspaces/layout.ts';
import { LIMITS, MEGABYTE } from '#shared/workspace.ts';
import { type Content, type Folder, hashOf, leavesFolder, requireInside, wholeOf } from './folder.ts';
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

/** Whether its stamp will show any change since `readAt`, when the reading began. */
export const isSettled = ({ changedAt = Infinity }: Entry, readAt: number): boolean =>
  changedAt < readAt - SETTLED_MS;

export function rememberHash(entry: Entry, readAt: number): void {
  if (remembered.size >= REMEMBERED_FILES) remembered.clear();
  if (entry.hash && isSettled(entry, readAt)) remembered.set(entry.stamp, entry.hash);
}

/** A larger file is never held in memory. */
export const WHOLE_BYTES = 4 * MEGABYTE;

export const piecesOf = (file: string | Buffer): AsyncIterable<Buffer> =>
  createReadStream(file, { highWaterMark: MEGABYTE });

export async function hashOfFile(file: string | Buffer): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of piecesOf(file)) hash.update(piece);
  return hash.digest('hex');
}

function readItem(root: string, [path, { kind }]: Item): Promise<Buffer | null> {
  const file = fileAt(root, requireInside(path));
  return (kind === 'link' ? readlink(file, 'buffer') : readFile(file)).catch(nullIfGone);
}

/** Gives each file and link under `root` its hash, or none if it cannot be read. */
export async function hashFiles(root: string, items: Item[]): Promise<void> {
  const readAt = Date.now();
  async function readHash(item: Item): Promise<string | null> {
    if (item[1].size > WHOLE_BYTES) return hashOfFile(fileAt(root, item[0])).catch(nullIfGone);
    const content = await readItem(root, item);
    return content && hashOf(content);
  }
  const unknown = await filterInSlices(
    items,
    ([, entry]) => fileIn(entry) && !(entry.hash = rememberedHash(entry)),
  );
  await severalAtOnce(unknown, async (item) => {
    item[1].hash = await readHash(item);
    rememberHash(item[1], readAt);
  });
}

/** Every entry, shallowest first, with no hashes. */
export async function* walk(home: string, folder: string, skipped: string[]): AsyncGenerator<Item> {
  const root = realPath(folder);
  const isOwn = ownFilesOf(home);
  const folders = [''];
  for (const inside of folders) {
    const paths = pathsIn(root, inside).filter(
      (path) => !skipped.includes(path.slice(path.lastIndexOf('/') + 1)) && !isOwn(join(root, path)),
    );
    for (const item of await itemsAt(root, paths)) {
      if (item[1].kind === 'folder') folders.push(item[0]);
      yield item;
    }
  }
}

export function localFolder(home: string, root: string): Folder {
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

  async function put([path, entry, content]: [...Item, Content]): Promise<void> {
    const { kind, mode } = entry;
    const target = await reach(path);
    const isLink = (await lstat(target).catch(nullIfGone))?.isSymbolicLink();
    await mkdir(fileAt(root, foldersAbove(path).at(-1) ?? ''), { recursive: true });
    if (kind === 'folder') {
      if (isLink) await rm(target);
      await mkdir(target, { recursive: true, mode: mode | 0o700 });
    } else if (kind === 'link' || isLink || typeof target !== 'string') await replace(target, entry, content);
    else await writeWhole(target, content, { mode });
  }

  return {
    here: root,
    read: (items) => Promise.all(items.map((item) => readItem(root, item))),
    survey: localSurvey(home, root),
    async list(skipped) {
      const listing: Listing = new Map();
      for await (const item of walk(home, root, skipped)) {
        if (listing.set(...item).size > LIMITS.folderEntries) return null;
      }
      let budget = HASHED_BYTES;
      await hashFiles(
        root,
        [...listing].filter(([, { size }]) => size <= LIMITS.fileBytes && (budget -= size) >= 0),
      );
      return listing;
    },
    async write(items) {
      // Folders and links come first, since they decide where a path leads.
      for (const item of items) if (item[1].kind !== 'file') await put(item);
      await severalAtOnce(
        items.filter(([, { kind }]) => kind === 'file'),
        put,
      );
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
