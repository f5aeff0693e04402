// What is new is built out of sight and then moved into place, so that it is either whole or not there.
import { mkdirSync, renameSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { profileDir, profilesDir, stagingDir } from './layout.ts';
import { requireFreeName } from './names.ts';

/** Gives `work` a private folder on the home's disk, for as long as it takes. */
export async function withStaging<T>(home: string, work: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(stagingDir(home), { recursive: true });
  const folder = await mkdtemp(join(stagingDir(home), 'new-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Makes a finished folder an agent, unless another request has taken the name meanwhile. */
export function admit(home: string, staged: string, name: string): void {
  requireFreeName(home, name);
  mkdirSync(profilesDir(home), { recursive: true });
  renameSync(staged, profileDir(home, name));
}
