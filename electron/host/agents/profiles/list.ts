// Which profiles a home has. It only reads, so a command can ask before it has a host.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { nearest } from '#host/base/utils/nearest.ts';
import { DEFAULT_PROFILE, isProfileName } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { quoted } from '#shared/text.ts';
import { profileDir, profilesDir, trashPath } from './layout.ts';

export const hasProfile = (home: string, name: string): boolean =>
  name === DEFAULT_PROFILE ||
  (isProfileName(name) &&
    statSync(profileDir(home, name), { throwIfNoEntry: false })?.isDirectory() === true);

export function profileNames(home: string): string[] {
  const found = existsSync(profilesDir(home)) ? readdirSync(profilesDir(home)) : [];
  return [
    DEFAULT_PROFILE,
    ...found.filter((name) => name !== DEFAULT_PROFILE && hasProfile(home, name)).sort(),
  ];
}

/** The folders in the trash, where deleted agents are. */
export const trashedFolders = (home: string): string[] =>
  existsSync(trashPath(home)) ? readdirSync(trashPath(home)).map((name) => join(trashPath(home), name)) : [];

function unknownProfile(name: string, names: string[]): Refusal {
  const guess = nearest(name, names);
  const shown = quoted(name);
  return new Refusal(
    `There is no agent named ${shown}.${guess ? ` Did you mean "${guess}"?` : ''} The agents are: ${names.join(', ')}.`,
    `没有名为 ${shown} 的智能体。${guess ? `是不是“${guess}”？` : ''}现有的智能体：${names.join('、')}。`,
  );
}

export function requireProfile(home: string, name: string): void {
  if (!hasProfile(home, name)) throw unknownProfile(name, profileNames(home));
}
