// Carrying files between this machine and a far one.
import { posix } from 'node:path';
import { Refusal } from '#shared/refusal.ts';
import { LIMITS } from '#shared/workspace.ts';
import {
  batchesOf,
  CACHES,
  type Folder,
  isSame,
  type Item,
  type Listing,
  shallowestFirst,
} from './folder.ts';

export const isCarried = ([, { size }]: Item): boolean => size <= LIMITS.carriedBytes;

export async function listToCarry(folder: Folder): Promise<Listing> {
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
export async function carry(from: Folder, to: Folder, before: Listing, now: Listing): Promise<void> {
  const gone = [...before].filter((item) => isCarried(item) && now.get(item[0])?.kind !== item[1].kind);
  await to.remove(gone.sort(shallowestFirst).reverse());

  const changed = [...now].filter((item) => isCarried(item) && !isSame(item[1], before.get(item[0])));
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
  const [source, target] = await Promise.all([listToCarry(from), listToCarry(to)]);
  // Such a link never came over, so its absence here is no deletion. A Python environment is made of them.
  for (const links of batchesOf(
    [...target].filter(([path, { kind }]) => kind === 'link' && !source.has(path)),
  )) {
    const targets = await to.read(links);
    for (const [index, link] of links.entries())
      if (targets[index] && leadsOut(link, targets[index])) target.delete(link[0]);
  }
  await carry(from, to, target, wanted ? new Map([...source].filter(([path]) => wanted(path))) : source);
}
