// Where an agent from elsewhere goes. It never replaces one that is here, and nothing of it starts by itself.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_PROFILE, isProfileName } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { DEFAULT_PERSONA, profileDir } from '../profiles/layout.ts';
import { secretNames } from '../profiles/secrets.ts';

export const TEAM_KEEPS_SETTINGS: Phrase = {
  en: 'The team keeps the settings that it has here.',
  zh: '团队保留这里已有的设置。',
};

/** Whether `default` is still as a new home has it, so that another home's `default` may take its place. */
export function isDefaultUnused({ profiles, sessions }: Host): boolean {
  const { model, problem, path } = profiles.describe(DEFAULT_PROFILE);
  return (
    !model &&
    !problem &&
    profiles.persona(DEFAULT_PROFILE) === DEFAULT_PERSONA &&
    secretNames(profiles, DEFAULT_PROFILE).length === 0 &&
    ['memories', 'skills'].every((folder) => readdirSync(join(path, folder)).length === 0) &&
    !(
      sessions.existing().includes(DEFAULT_PROFILE) &&
      sessions.of(DEFAULT_PROFILE).db.get('SELECT 1 FROM sessions')
    )
  );
}

/** `wanted`, else `wanted-2` and so on. `spoken` holds the names that other arrivals have or want. */
export function freeName(home: string, wanted: string, spoken: string[]): string {
  const isFree = (name: string): boolean =>
    isProfileName(name) && !spoken.includes(name) && !existsSync(profileDir(home, name));
  const stem = (wanted.toLowerCase().match(/[a-z0-9]+/g) ?? ['agent']).join('-').slice(0, 56);
  let name = isFree(wanted) ? wanted : stem;
  for (let count = 2; !isFree(name); count += 1) name = `${stem}-${count}`;
  return name;
}

/** An id names folders, so it has to be harmless in a path. */
export const isUsableTaskId = (id: string): boolean => /^[\w-]{1,64}$/.test(id);
