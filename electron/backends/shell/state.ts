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

const DECLARATION = /^declare -\w+ (\w+)=(?:"([^"\\]*(?:\\.[^"\\]*)*)"|\$'([^'\\]*(?:\\.[^'\\]*)*)')$/gms;
const CONTROLS: Record<string, string> = {
  a: '\x07',
  b: '\b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** What stood between `$'` and `'`. One character may take several escaped bytes. */
const unescaped = (text: string): string =>
  text.replaceAll(/((?:\\[0-7]{3})+)|\\(.)/gs, (_, bytes: string | undefined, sign: string) =>
    bytes
      ? Buffer.from(
          bytes
            .slice(1)
            .split('\\')
            .map((it) => Number.parseInt(it, 8)),
        ).toString()
      : (CONTROLS[sign] ?? sign),
  );

const entriesOfBash = (printed: string): string[] =>
  Array.from(
    printed.matchAll(DECLARATION),
    ([, name, quoted, escaped = '']) =>
      `${name}=${quoted?.replaceAll(/\\(.)/gs, '$1') ?? unescaped(escaped)}`,
  );

/** Reads what `env -0` printed, or bash's `declare -px`. */
export function parseEnvironment(printed: string): Environment {
  const environment = new Map<string, string>();
  for (const entry of printed.includes('\0') ? printed.split('\0') : entriesOfBash(printed)) {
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
