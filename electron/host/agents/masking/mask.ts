// Keeps secret values out of whatever is stored or shown. This guards against accidents: a value that has been cut in
// two, or encoded other than for JSON or an address, is not recognised.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { mapStrings } from '#host/base/utils/plain-data.ts';
import type { ShellState } from '#shared/backend.ts';
import { knownSecrets } from './known.ts';
import { maskFor, replaceSpellings, type Spelling } from './spellings.ts';

export type Mask = <T>(value: T) => T;

export function maskerOf(secrets: Spelling[]): Mask {
  const mask = (text: string): string => replaceSpellings(text, secrets, ({ shown }) => shown);
  return (value) => mapStrings(value, mask);
}

/** `maskSecrets` for many values in a row, with the secrets read once. */
export const secretMasker = (profiles: Profiles): Mask => maskerOf(knownSecrets(profiles));

/** Replaces every known secret with `[secret:NAME]`, in a text or in every string of some plain data. */
export const maskSecrets = <T>(profiles: Profiles, value: T): T => secretMasker(profiles)(value);

/** A shell's state as it may be stored. A masked export would come back wrong, so it does not come back at all. */
export function withoutMaskedExports(mask: Mask, shell: ShellState): ShellState {
  if (Object.keys(shell.exports).length === 0) return shell;
  const masked = mask(shell.exports);
  const harmless = Object.entries(shell.exports).filter(([name, value]) => masked[name] === value);
  return { ...shell, exports: Object.fromEntries(harmless) };
}

/** A mask in `text` that stands for a real secret. */
export function maskIn(profiles: Profiles, text: string): string | undefined {
  if (!text.includes('[secret:')) return undefined;
  return knownSecrets(profiles)
    .map(({ name }) => maskFor(name))
    .find((mask) => text.includes(mask));
}
