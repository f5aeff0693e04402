// Keeps secret values out of whatever is stored or shown. This guards against accidents: a value that has been
// encoded or cut in two is not recognised.
import { join } from 'node:path';
import { FILES } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { readEnv } from '#host/agents/secrets/env-file.ts';
import { valueIfKnown } from '#host/agents/secrets/keychain.ts';
import { literalKeysIn } from '#host/agents/secrets/literal-keys.ts';
import { mapStrings } from '#host/base/utils/plain-data.ts';
import type { ShellState } from '#shared/backend.ts';

/** Shorter values, such as `true` or a port, turn up in ordinary text. */
const MIN_LENGTH = 12;

type Named = [name: string, value: string];

/** People keep plain settings in `.env` too, and an agent could not work with its own folder or API address hidden. */
const isPlainSetting = ([name, value]: Named): boolean =>
  /_(URL|HOST|DIR|PATH|HOME|MODEL)$/.test(name) && !/[@?;]|[a-z\d]{12}/i.test(value);

function secretsOf(profiles: Profiles, profile: string): Named[] {
  const sources = [
    () =>
      Object.entries(readEnv(join(profiles.dir(profile), FILES.secrets))).map(([name, stored]): Named => [
        name,
        valueIfKnown(stored) ?? '',
      ]),
    () => literalKeysIn(profiles.settings(profile)),
  ];
  return sources.flatMap((read) => {
    try {
      return read();
    } catch {
      // One agent's broken file must not stop the others.
      return [];
    }
  });
}

/** The mask for each spelling of each value. Every profile's, since a local shell can read any profile's files. */
function masksOf(profiles: Profiles, more: Named[] = []): Map<string, string> {
  const masks = profiles
    .names()
    .flatMap((profile) => secretsOf(profiles, profile))
    .filter((secret) => !isPlainSetting(secret))
    .concat(more)
    .flatMap(([name, value]) =>
      // A key of several lines is also shown line by line, with numbers between.
      [value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)]
        .filter((spelling) => spelling.length >= MIN_LENGTH && !/^-----[A-Z ]+-----$/.test(spelling))
        .map((spelling): [string, string] => [spelling, `[secret:${name}]`]),
    );
  // Longest first, so that a value which contains another is masked whole.
  return new Map(masks.sort(([a], [b]) => b.length - a.length));
}

export type Mask = <T>(value: T) => T;

/** `maskSecrets` for many values in a row, with the secrets read once. */
export function secretMasker(profiles: Profiles, more?: Named[]): Mask {
  const masks = [...masksOf(profiles, more)];
  const mask = (text: string): string =>
    masks.reduce((rest, [secret, shown]) => rest.split(secret).join(shown), text);
  return (value) => mapStrings(value, mask);
}

/** Replaces every known secret with `[secret:NAME]`, in a text or in every string of some plain data. */
export const maskSecrets = <T>(profiles: Profiles, value: T): T => secretMasker(profiles)(value);

/** A shell's state as it may be stored. A masked export would come back wrong, so it does not come back at all. */
export function withoutSecretExports(profiles: Profiles, shell: ShellState): ShellState {
  if (Object.keys(shell.exports).length === 0) return shell;
  const masked = maskSecrets(profiles, shell.exports);
  const harmless = Object.entries(shell.exports).filter(([name, value]) => masked[name] === value);
  return { ...shell, exports: Object.fromEntries(harmless) };
}

/** A mask in `text` that stands for a real secret. */
export const maskIn = (profiles: Profiles, text: string): string | undefined =>
  masksOf(profiles)
    .values()
    .find((mask) => text.includes(mask));
