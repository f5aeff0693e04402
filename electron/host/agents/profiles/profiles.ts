// The home's profiles, read from their folders on every call: the files are the only state.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { expandPlaceholders } from '#host/agents/secrets/placeholders.ts';
import { readSecrets } from '#host/agents/secrets/store.ts';
import { readText } from '#host/base/files/text-file.ts';
import { yamlReader } from '#host/base/files/yaml-file.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { DEFAULT_PROFILE, type Profile, PROFILE_COLORS } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Settings, settings } from '#shared/settings.ts';
import { endpointsOf, providerOf } from './endpoints.ts';
import { identity } from './identity.ts';
import { ACTIVE_FILE, FILES, addMissingFiles, profileDir, profilesDir, stagingDir } from './layout.ts';
import { hasProfile, profileNames, requireProfile } from './list.ts';
import { watchProfiles } from './watch.ts';

export interface Profiles {
  readonly home: string;
  /** `default` first, then in alphabetical order. */
  names(this: void): string[];
  has(this: void, name: string): boolean;
  /** Refuses an unknown name, as does everything below that takes one. */
  require(this: void, name: string): void;
  dir(this: void, name: string): string;
  active(this: void): string;
  /** Reports a broken file as `problem` instead of refusing. */
  describe(this: void, name: string): Profile;
  persona(this: void, name: string): string;
  /** With `${NAME}` as written. While a hand edit has the file broken, the last good settings, or else a refusal. */
  settings(this: void, name: string): Settings;
  /** The home's settings, which hold the whole team's. */
  team(this: void): Settings;
  secrets(this: void, name: string): Secrets;
  /** Fills in `${NAME}` in every string of `value`, from this profile's secrets only. */
  expand<T>(this: void, name: string, value: T): T;
  endpoints(this: void, name: string, modelOverride?: string | null): ModelEndpoint[];
  /** For code that has just changed a profile's files. */
  changed(this: void): void;
  /** Reports edits made by hand as they happen. */
  watch(this: void): void;
  /** Does `work` while no folder is watched. Windows cannot move a folder that has a watched one inside. */
  unwatched<T>(this: void, work: () => T): Promise<T>;
  close(this: void): Promise<void>;
}

export function openProfiles(home: string, onChange: () => void): Profiles {
  addMissingFiles(home);
  mkdirSync(profilesDir(home), { recursive: true });
  // A crash in the middle of a clone leaves keys behind.
  rmSync(stagingDir(home), { recursive: true, force: true });
  const readSettings = yamlReader(settings);
  const readIdentity = yamlReader(identity);
  let watcher: ReturnType<typeof watchProfiles> | undefined;

  const has = (name: string): boolean => hasProfile(home, name);
  const names = (): string[] => profileNames(home);

  function dir(name: string): string {
    requireProfile(home, name);
    return profileDir(home, name);
  }

  function active(): string {
    const name = readText(join(home, ACTIVE_FILE)).trim();
    return has(name) ? name : DEFAULT_PROFILE;
  }

  function describe(name: string): Profile {
    const path = dir(name);
    const config = readSettings(join(path, FILES.config));
    const shown = readIdentity(join(path, FILES.identity));
    const runtime = config.value?.runtime;
    return {
      name,
      displayName: shown.value?.display_name || name,
      description: shown.value?.description ?? '',
      color: shown.value?.color ?? PROFILE_COLORS.slate,
      path,
      active: name === active(),
      runtime: runtime?.name ?? null,
      provider: runtime?.name ? null : providerOf(config.value?.model ?? {}),
      model: (runtime?.name ? runtime.model : config.value?.model.default) || null,
      backend: config.value?.terminal.backend ?? 'local',
      problem: config.problem ?? shown.problem,
    };
  }

  function settingsOf(name: string): Settings {
    const { value, problem } = readSettings(join(dir(name), FILES.config));
    if (value) return value;
    throw new Refusal(problem?.en ?? '', problem?.zh ?? '');
  }

  const secrets = (name: string): Secrets => readSecrets(join(dir(name), FILES.secrets));

  function watch(): void {
    // Every good version is read as it appears, so that there is one to fall back on when the next is broken.
    const remember = (): void => names().forEach(describe);
    remember();
    watcher ??= watchProfiles(home, () => {
      if (!has(DEFAULT_PROFILE)) return;
      remember();
      onChange();
    });
  }

  async function unwatched<T>(work: () => T): Promise<T> {
    const paused = watcher;
    await (await paused)?.close();
    if (watcher !== paused) return unwatched(work);
    watcher = undefined;
    try {
      return work();
    } finally {
      if (paused) watch();
    }
  }

  return {
    home,
    names,
    has,
    require: (name) => void dir(name),
    dir,
    active,
    describe,
    persona: (name) => readText(join(dir(name), FILES.persona)),
    settings: settingsOf,
    team: () => settingsOf(DEFAULT_PROFILE),
    secrets,
    expand: (name, value) => expandPlaceholders(name, secrets(name), value),
    endpoints: (name, override) => endpointsOf(name, settingsOf(name), secrets(name), override),
    changed: onChange,
    watch,
    unwatched,
    async close() {
      const last = watcher;
      watcher = undefined;
      await (await last)?.close();
    },
  };
}
