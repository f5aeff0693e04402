// The kept versions of files, each under the hash of its content, so that one is stored once for all tasks.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '#files/write.ts';
import type { Item } from '#host/state/changes/entry.ts';
import { batchesOf, type Folder, hashOf, shallowestFirst } from '#host/workspaces/folders/folder.ts';
import { LIMITS } from '#shared/workspace.ts';

const storeOf = (home: string): string => join(home, 'kanban', 'versions');

export const readVersion = (home: string, hash: string): Promise<Buffer> =>
  readFile(join(storeOf(home), hash));

/** Stores the content of these entries. Afterwards an entry has a hash only if its content is stored. */
export async function keepVersions(home: string, folder: Folder, items: Item[]): Promise<void> {
  const store = storeOf(home);
  let budget = LIMITS.folderBytes;
  const missing = items.toSorted(shallowestFirst).filter(([, entry]) => {
    if (entry.hash && (budget -= entry.size) < 0) entry.hash = null;
    return entry.hash && !existsSync(join(store, entry.hash));
  });
  if (missing.length === 0) return;

  await mkdir(store, { recursive: true, mode: 0o700 });
  for (const batch of batchesOf(missing)) {
    const contents = await folder.read(batch);
    await Promise.all(
      batch.map(async ([, entry], index) => {
        const content = contents[index];
        // Hashed again, since the file may have changed after it was listed.
        entry.hash = content ? hashOf(content) : null;
        if (content) await writeWhole(join(store, entry.hash as string), content, { flush: false });
      }),
    );
  }
}

/** Synchronous, so that no run can begin to rely on a version between the look and the deletion. */
export function dropVersionsExcept(home: string, needed: Set<string | null>): void {
  const store = storeOf(home);
  for (const name of existsSync(store) ? readdirSync(store) : []) {
    if (!needed.has(name)) rmSync(join(store, name));
  }
}
