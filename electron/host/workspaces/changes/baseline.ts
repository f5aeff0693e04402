// Keeps a folder as a run finds it, and reads that back after a crash.
import { eachInSlices, filterInSlices } from '#host/base/utils/slices.ts';
import type { Baseline } from '#host/state/changes/baselines.ts';
import type { Item, Listing } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { WHOLE_BYTES } from '#host/workspaces/folders/local-folder.ts';
import { findInPack, isWhole, type Pack, packName, readList, writePack } from './packs.ts';
import { type Hold, missingVersions, storeVersions } from './versions.ts';

/** Fewer files are stored sooner than the packer starts. */
export const PACKED_FROM = 300;
/** Storing a file by itself takes about this many times as long as packing it. */
const PACKING_GAIN = 20;

const isSmall = ([, { kind, size }]: Item): boolean => kind === 'file' && size <= WHOLE_BYTES;

/** Packs the missing files with those that are in `hold`'s pack, which then gives way. Returns what is still missing. */
async function repack(
  host: WorkspacesContext,
  hold: Hold,
  root: string,
  listing: Listing,
  missing: Item[],
): Promise<Item[]> {
  const wanted = [...(await filterInSlices(listing, ([, { packed }]) => packed)), ...missing];
  const name = packName();
  hold.packs.add(name);
  // On a full disk, as many as fit are stored one by one.
  hold.pack = await writePack(host, name, root, wanted.filter(isSmall)).catch(() => undefined);
  if (!hold.pack) for (const [, entry] of wanted) entry.packed = undefined;
  return wanted.filter(([, { packed }]) => !packed);
}

/** Afterwards an entry has a hash only if its content is stored. `earlier` is the pack of the folder's last run. */
export async function keepBaseline(
  host: WorkspacesContext,
  hold: Hold,
  folder: Folder,
  listing: Listing,
  earlier?: Pack,
): Promise<Baseline> {
  if (earlier && folder.here !== null && isWhole(host.home, earlier)) {
    hold.pack = earlier;
    hold.packs.add(earlier.name);
    await eachInSlices(listing, (item) => findInPack(earlier, item));
  }
  let missing = await missingVersions(hold, folder, listing);
  const worthPacking = Math.max(PACKED_FROM, (hold.pack?.files.size ?? 0) / PACKING_GAIN);
  if (folder.here !== null && missing.filter(isSmall).length >= worthPacking)
    missing = await repack(host, hold, folder.here, listing, missing);
  await storeVersions(hold, folder, missing);

  const rest = await filterInSlices(listing, ([, { packed }]) => !packed);
  const gone = await filterInSlices(hold.pack?.files.keys() ?? [], (path) => !listing.has(path));
  return { pack: hold.pack?.name ?? null, items: [...rest, ...gone.map((path) => [path, null] as const)] };
}

/** Without its pack's list, nothing is known of the folder. */
export async function listingOf(home: string, { pack, items }: Baseline): Promise<Listing> {
  const listing = pack === null ? new Map() : await readList(home, pack);
  if (!listing)
    return new Map([['', { kind: 'folder', size: 0, mode: 0, hash: null, stamp: '', unread: 'too_many' }]]);
  for (const [path, entry] of items) {
    if (entry) listing.set(path, entry);
    else listing.delete(path);
  }
  return listing;
}
