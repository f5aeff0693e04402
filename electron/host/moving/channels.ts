// An agent's ways in from outside arrive switched off: its old home may still be answering on them.
import { join } from 'node:path';
import { API_KEY, PLATFORMS } from '#shared/gateway.ts';
import { phraseOf } from '#shared/refusal.ts';
import { settings } from '#shared/settings.ts';
import { requireOwnToken } from '../gateway/bots/tokens.ts';
import type { Secrets } from '../profiles/env-file.ts';
import { FILES } from '../profiles/layout.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { editYaml, putValue } from '../profiles/yaml-file.ts';
import type { Leave } from './left-out.ts';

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
