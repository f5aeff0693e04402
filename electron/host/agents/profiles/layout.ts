// What a profile's folder holds, and where it is.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import { PRIVATE } from '#host/base/files/text-file.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';

export const FILES = { config: 'config.yaml', secrets: '.env', persona: 'SOUL.md', identity: 'profile.yaml' };

export const LOGINS_FILE = 'browser-logins.json';

/** In the home: the name of the profile that commands use without `-p`. */
export const ACTIVE_FILE = 'active_profile';

export const DEFAULT_PERSONA = `You are a capable, candid assistant. Do the work with your tools instead of describing it, check the
result before you call it done, and say plainly what you could not do. Keep your answers short.
`;

const FOLDERS = ['memories', 'skills', 'sessions', 'skins', 'logs', 'plans', 'workspace', 'cron', 'home'];

export const profilesDir = (home: string): string => join(home, 'profiles');

/** Where new profiles and skills are built before they appear. */
export const stagingDir = (home: string): string => join(home, '.staging');

export const trashPath = (home: string): string => join(home, 'trash');

/** Made if need be. It holds the keys of deleted agents. */
export function trashDir(home: string): string {
  const trash = trashPath(home);
  mkdirSync(trash, { recursive: true, mode: 0o700 });
  return trash;
}

export const profileDir = (home: string, name: string): string =>
  name === DEFAULT_PROFILE ? home : join(profilesDir(home), name);

/** Adds whatever a full profile folder lacks, and changes nothing that is there. */
export function addMissingFiles(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  for (const folder of FOLDERS) mkdirSync(join(dir, folder), { recursive: true });
  for (const name of Object.values(FILES)) {
    const file = join(dir, name);
    if (!existsSync(file))
      writeWholeSync(file, name === FILES.persona ? DEFAULT_PERSONA : '', { mode: PRIVATE });
  }
}
