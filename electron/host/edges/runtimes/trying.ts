import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { type PresetName, runtimeSettings } from '#shared/runtimes.ts';

/** The profiles as they would be if `profile` ran on that preset, which first run tries before it saves anything. */
export function trying(profiles: Profiles, profile: string, name: PresetName | undefined): Profiles {
  const own = profiles.settings(profile);
  if (!name || own.runtime.name === name) return profiles;
  const changed = { ...own, runtime: runtimeSettings.parse({ name }) };
  return { ...profiles, settings: (each) => (each === profile ? changed : profiles.settings(each)) };
}
