// How agents and tasks from another home arrive. They replace nothing, and their channels and unfinished tasks start
// switched off, since the old home may still be answering and working.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { requireOwnToken } from '#host/agents/profiles/bot-tokens.ts';
import { DEFAULT_PERSONA, FILES, profileDir } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { secretNames } from '#host/agents/profiles/secrets.ts';
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { editYaml, putValue } from '#host/base/files/yaml-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { tasksBlockedFor } from '#host/state/board/lists.ts';
import { unblockTask } from '#host/state/board/steer.ts';
import type { Board } from '#host/state/databases/board.ts';
import { countSessions } from '#host/state/transfer/history.ts';
import { API_KEY, PLATFORMS } from '#shared/gateway.ts';
import { DEFAULT_PROFILE, isProfileName, PERSON } from '#shared/profile.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { settings } from '#shared/settings.ts';
import type { Leave } from './left-out.ts';

export const TEAM_KEEPS_SETTINGS: Phrase = {
  en: 'The team keeps the settings that it has here.',
  zh: '团队保留这里已有的设置。',
};

/** Whether `default` is still as a new home has it, so that another home's `default` may take its place. */
export function isDefaultUnused({ profiles, sessions }: EdgesContext): boolean {
  const { model, runtime, problem, path } = profiles.describe(DEFAULT_PROFILE);
  return (
    !model &&
    !runtime &&
    !problem &&
    profiles.persona(DEFAULT_PROFILE) === DEFAULT_PERSONA &&
    secretNames(profiles, DEFAULT_PROFILE).length === 0 &&
    ['memories', 'skills'].every((folder) => readdirSync(join(path, folder)).length === 0) &&
    !(sessions.existing().includes(DEFAULT_PROFILE) && countSessions(sessions.of(DEFAULT_PROFILE).db) > 0)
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

const CHANNELS = [...Object.values(PLATFORMS).map(({ secrets }) => secrets), [API_KEY]];

export const countChannels = (secrets: Secrets): number =>
  CHANNELS.filter((names) => names.some((name) => secrets[name])).length;

export const pauseChannels = (dir: string): void =>
  editYaml(join(dir, FILES.config), settings, (document) =>
    putValue(document, ['platforms', 'enabled'], false),
  );

/** Without the tokens that another agent here has, since a second holder would stop that one's bot. */
export function withOwnTokens(profiles: Profiles, name: string, secrets: Secrets, leave: Leave): Secrets {
  const own = Object.entries(secrets).filter(([key, value]) => {
    try {
      requireOwnToken(profiles, name, key, value);
      return true;
    } catch (error) {
      leave(key, phraseOf(error));
      return false;
    }
  });
  return Object.fromEntries(own);
}

// An unfinished task arrives blocked, since its old home may still be working on it.

/** A paused task is known by its reason, so these words are stored data and do not change. */
export const PAUSED = {
  hermes: {
    en: 'Imported from Hermes, and paused. Unblock it to start it here.',
    zh: '从 Hermes 导入，已暂停。让它继续即可在这里开始。',
  },
  archive: {
    en: 'Imported from an archive, and paused. Unblock it to go on with it here.',
    zh: '从归档导入，已暂停。让它继续即可在这里接着做。',
  },
} satisfies Record<string, Phrase>;

export function startPausedTasks(board: Board): string[] {
  const ids = tasksBlockedFor(board, Object.values(PAUSED));
  for (const id of ids) unblockTask(board, id, PERSON, {});
  return ids;
}
