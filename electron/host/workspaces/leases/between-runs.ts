// A remote copy of a scratch workspace can change between runs, through a terminal. Those changes come home before
// the next run sends the workspace over them.
import { posix } from 'node:path';
import { z } from 'zod';
import { parseState } from '#host/base/files/text-file.ts';
import type { Item, Listing } from '#host/state/changes/entry.ts';
import { unusedName } from '#host/workspaces/files/attachments.ts';
import { batchesOf, type Folder } from '#host/workspaces/folders/folder.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { isSyncable, listToSync } from '#host/workspaces/folders/sync.ts';
import { OWN_FILE } from '#host/workspaces/git/tree.ts';
import { inputsFolder } from '#host/workspaces/layout.ts';

/** Lies beside the copy, so that each machine has its own and it goes when the copy does. */
const RECORD: Item = ['.synced', OWN_FILE];

const record = z.array(z.tuple([z.string(), z.string()]));

const versionOf = ([, { hash, stamp }]: Item): string => hash ?? stamp;

/** Notes what the copy holds, now that it agrees with the workspace. */
export async function noteSynced(machine: Machine, there: string, listing: Listing): Promise<void> {
  const content = Buffer.from(JSON.stringify([...listing].map((item) => [item[0], versionOf(item)])));
  // A full disk there must not stop the work from coming home. With an old record, a file is at worst kept twice.
  await machine
    .folder(inputsFolder(there))
    .write([[...RECORD, content]])
    .catch(() => {});
}

async function lastSynced(machine: Machine, there: string): Promise<Map<string, string>> {
  if (!(await machine.hasFolder(inputsFolder(there)))) return new Map();
  const [content] = await machine.folder(inputsFolder(there)).read([RECORD]);
  return new Map(parseState(String(content), record));
}

/** A file that has changed on both sides is kept twice: the remote one as `notes-2.txt`. Nothing is deleted here. */
export async function fetchEdits(machine: Machine, there: string, local: Folder): Promise<void> {
  const remote = machine.folder(there);
  const files = [...(await listToSync(remote))].filter((item) => item[1].kind === 'file' && isSyncable(item));
  if (files.length === 0) return;
  const [synced, here] = await Promise.all([lastSynced(machine, there), listToSync(local)]);
  const taken = new Set([...here.keys(), ...files.map(([path]) => path)]);

  function placeFor(path: string): string {
    if (!here.has(path) || here.get(path)?.hash === synced.get(path)) return path;
    const beside = (name: string): string => posix.join(posix.dirname(path), name);
    const place = beside(unusedName(posix.basename(path), (name) => taken.has(beside(name))));
    taken.add(place);
    return place;
  }

  const edited = files.filter(
    (item) => ![synced.get(item[0]), here.get(item[0])?.hash].includes(versionOf(item)),
  );
  for (const batch of batchesOf(edited)) {
    const contents = await remote.read(batch);
    await local.write(
      batch.flatMap(([path, entry], index): [...Item, Buffer][] =>
        contents[index] ? [[placeFor(path), entry, contents[index]]] : [],
      ),
    );
  }
}
