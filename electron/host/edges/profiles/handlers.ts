import { join } from 'node:path';
import { getConfig, setConfig } from '#host/agents/profiles/config.ts';
import { writeIdentity } from '#host/agents/profiles/identity.ts';
import { FILES } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import {
  clearSecrets,
  moveSecrets,
  secretNames,
  setSecret,
  unsetSecret,
} from '#host/agents/profiles/secrets.ts';
import { slipsIn } from '#host/agents/profiles/slips.ts';
import { maskLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { writeText } from '#host/base/files/text-file.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { renameInTerminals, type TerminalsContext } from '#host/edges/terminals/terminals.ts';
import type { profileApi } from '#shared/api/profiles.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Settings, settings } from '#shared/settings.ts';
import { leavingContainers } from './backends.ts';
import { createProfile } from './create.ts';
import { renameProfile, setActive, trashProfile } from './move.ts';

/** A profile that has been broken from the start is still shown, since that is where its problem is read. */
function shownSettings(profiles: Profiles, name: string): Settings {
  try {
    return maskLiteralKeys(profiles.settings(name));
  } catch {
    return settings.parse({});
  }
}

export const profileHandlers: Handlers<typeof profileApi, TerminalsContext> = {
  'profile.list': ({ profiles }) => profiles.names().map(profiles.describe),
  'profile.show': ({ profiles }, { profile }) => ({
    ...profiles.describe(profile),
    persona: profiles.persona(profile),
    settings: shownSettings(profiles, profile),
    slips: slipsIn(shownSettings(profiles, profile)),
    secrets: secretNames(profiles, profile),
  }),
  'profile.create': (host, wanted) =>
    createProfile(host, { ...wanted, from: wanted.from ?? host.profiles.active() }),
  'profile.update': ({ profiles }, { profile, persona, personaWas, ...change }) => {
    const dir = profiles.dir(profile);
    if (personaWas !== undefined && personaWas !== profiles.persona(profile)) {
      throw new Refusal(
        `The persona of ${profile} was changed elsewhere in the meantime, so this one was not saved. Look at that version first.`,
        `${profile} 的人设已在别处被修改，因此未保存。请先查看那个版本。`,
      );
    }
    writeIdentity(dir, change);
    if (persona !== undefined) writeText(join(dir, FILES.persona), persona);
    profiles.changed();
    return profiles.describe(profile);
  },
  'profile.use': ({ profiles }, { profile }) => {
    setActive(profiles, profile);
    return profiles.describe(profile);
  },
  'profile.rename': async (host, { profile, name }) => {
    await leavingContainers(host, profile, () => renameProfile(host, profile, name));
    renameInTerminals(host, profile, name);
    return host.profiles.describe(name);
  },
  'profile.delete': async (host, { profile }) => ({
    trash: await leavingContainers(host, profile, () => trashProfile(host, profile)),
  }),

  'config.get': ({ profiles }, { profile, key }) => getConfig(profiles, profile, key),
  'config.set': ({ profiles }, { profile, values }) => ({ hints: setConfig(profiles, profile, values) }),

  'secret.list': ({ profiles }, { profile }) => secretNames(profiles, profile),
  'secret.set': ({ profiles }, { profile, key, value }) => setSecret(profiles, profile, key, value),
  'secret.unset': ({ profiles }, { profile, key }) => unsetSecret(profiles, profile, key),
  'secret.move': ({ profiles }, { profile, store }) => moveSecrets(profiles, profile, store),
  'secret.clear': ({ profiles }, { profile }) => clearSecrets(profiles, profile),
};
