// Syncs files between this machine and a remote one.
import { posix } from 'node:path';
import { isSame, type Item, type Listing } from '#host/state/changes/entry.ts';
import { Refusal } from '#shared/refusal.ts';
import { LIMITS } from '#shared/workspace.ts';
import { batchesOf, CACHES, type Folder, shallowestFirst } from './folder.ts';

export const isSyncable = ([, { size }]: Item): boolean => size <= LIMITS.syncedBytes;

export async function listToSync(folder: Folder): Promise<Listing> {
  const listing = await folder.list(CACHES);
  if (listing) return listing;
  throw new Refusal(
    `The workspace holds more than ${LIMITS.folderEntries} files, which is too many to carry between machines. Remove some.`,
    `工作区中的文件超过 ${LIMITS.folderEntries} 个，无法在机器之间传送。请删除一些。`,
  );
}

/** A link that leads out of the folder would mean something else on the other machine. */
function leadsOut([path, { kind }]: Item, target: Buffer): boolean {
  if (kind !== 'link') return false;
  const text = target.toString();
  return posix.isAbsolute(text) || posix.join(posix.dirname(path), text).split('/')[0] === '..';
}

/** Does to `to` what has been done to `from` since it was as `before` says. */
export async function syncChanges(from: Folder, to: Folder, before: Listing, now: Listing): Promise<void> {
  const gone = [...before].filter((item) => isSyncable(item) && now.get(item[0])?.kind !== item[1].kind);
  await to.remove(gone.sort(shallowestFirst).reverse());

  const changed = [...now].filter((item) => isSyncable(item) && !isSame(item[1], before.get(item[0])));
  for (const batch of batchesOf(changed.sort(shallowestFirst))) {
    const folders = batch.filter(([, { kind }]) => kind === 'folder');
    const others = batch.filter(([, { kind }]) => kind !== 'folder');
    const contents = await from.read(others);
    await to.write([
      ...folders.map((item): [...Item, Buffer] => [...item, Buffer.alloc(0)]),
      ...others.flatMap((item, index): [...Item, Buffer][] => {
        const content = contents[index];
        return content && !leadsOut(item, content) ? [[...item, content]] : [];
      }),
    ]);
  }
}

/** Makes `to` hold what `from` holds, or only the part of it that `wanted` picks. */
export async function copyFolder(
  from: Folder,
  to: Folder,
  wanted?: (path: string) => boolean,
): Promise<void> {
  const [source, target] = await Promise.all([listToSync(from), listToSync(to)]);
  // Links that lead out of the folder, as in a Python environment, are never synced. So `from` has not deleted them.
  for (const links of batchesOf(
    [...target].filter(([path, { kind }]) => kind === 'link' && !source.has(path)),
  )) {
    const targets = await to.read(links);
    for (const [index, link] of links.entries())
      if (targets[index] && leadsOut(link, targets[index])) target.delete(link[0]);
  }
  await syncChanges(
    from,
    to,
    target,
    wanted ? new Map([...source].filter(([path]) => wanted(path))) : source,
  );
}

/** Copies some files and folders of this machine. If one is too large for that, it copies none and returns false. */
export async function copyPaths(from: Folder, to: Folder, paths: string[]): Promise<boolean> {
  if (paths.length === 0) return true;
  const items = [...(await from.survey({ paths })).listing].filter(([path]) =>
    paths.some((it) => `${path}/`.startsWith(`${it}/`)),
  );
  if (items.some((item) => !isSyncable(item) || item[1].unread === 'too_many')) return false;
  await syncChanges(from, to, new Map(), new Map(items.filter(([, { unread }]) => !unread)));
  return true;
}
