import type { ShellState } from '#shared/backend.ts';
import { quote } from '#shared/text.ts';

export type Environment = ReadonlyMap<string, string>;

/** Set by the shell or the protocol. Carrying SHELLOPTS would carry `set -e` into every later command. */
const unkept = new Set(['_', 'PWD', 'OLDPWD', 'SHLVL', 'SHELLOPTS', 'BASHOPTS', 'TROUPE_SCOPE']);

const isKept = (name: string): boolean => /^(?!troupe_)[A-Za-z_]\w*$/.test(name) && !unkept.has(name);

/** Shell code that sets and unsets variables. */
export function exportLines(exports: ShellState['exports']): string {
  const steps = Object.entries(exports)
    .filter(([name]) => isKept(name))
    .map(([name, value]) => (value === null ? `unset ${name}` : `export ${name}=${quote(value)}`));
  return steps.join('; ') || ':';
}

/** Reads `NAME=value` entries. */
export function parseEnvironment(entries: string[]): Environment {
  const environment = new Map<string, string>();
  for (const entry of entries) {
    const equals = entry.indexOf('=');
    if (equals > 0) environment.set(entry.slice(0, equals), entry.slice(equals + 1));
  }
  return environment;
}

/** Only the difference is kept, so the secrets that a shell was given are never stored with its state. */
export function changedExports(given: Environment, now: Environment): ShellState['exports'] {
  const names = [...new Set([...given.keys(), ...now.keys()])];
  return Object.fromEntries(
    names
      .filter((name) => isKept(name) && given.get(name) !== now.get(name))
      .map((name) => [name, now.get(name) ?? null]),
  );
}
