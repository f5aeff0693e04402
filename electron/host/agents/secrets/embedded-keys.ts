// Keys that stand inside another setting: in an address, a program's arguments or its environment.
import { isRecord } from '#host/base/utils/plain-data.ts';

const KEY_NAME = '(?:key|token|secret|password|passphrase|authorization|cookie|[_-](?:pat|pass|pwd))';
const NAMES_A_KEY = new RegExp(`${KEY_NAME}$`, 'i');
const INSIDE = new RegExp(
  [
    String.raw`(?<=://[^\s/:@]*:)[^\s/]+(?=@)`,
    String.raw`(?<=://)[\w-]{16,}(?=(?::x-oauth-basic|:)?@)`,
    String.raw`(?<=(?:${KEY_NAME}|[?&;](?:sig|signature|auth|pass|pwd))=)[^\s&]+`,
    String.raw`(?<=^[\w-]*${KEY_NAME}: *)(?! )(?!Bearer |Basic ).+`,
    String.raw`(?<=Authorization: *(?:Bearer|Basic) )[^\s'"]+`,
  ].join('|'),
  'gi',
);
/** A path, another flag, a word for "no key", a placeholder or a pattern. */
const NO_KEY = /^(?:[/~-]|\.\.?\/|(?:none|true|false)$)|\$\{|\*/i;

/** A password in an address may be anything but a placeholder or a pattern. */
const isKey = (key: string, isPassword: boolean): boolean =>
  key !== '' && !(isPassword ? /\$\{|^\*+$/ : NO_KEY).test(key);

const isBeforeHost = (text: string, key: string, at: number): boolean => text[at + key.length] === '@';

/** A long part of a path that is no word, as in a webhook's address. */
const isToken = (part: string): boolean =>
  /^[\w:=%+-]{16,}$/.test(part) && /\d/.test(part) && /[a-z]/i.test(part) && /[a-z\d]{12}/i.test(part);

/** The keys inside one value that is, or may hold, a secret. */
export function keysInside(text: string): string[] {
  const named = [...text.matchAll(INSIDE)]
    .filter(({ 0: key, index }) => isKey(key, isBeforeHost(text, key, index)))
    // A connection string parts its fields with semicolons.
    .flatMap(([key]) => [key, ...(/[^;'"]+/.exec(key) ?? [])]);
  const path = /^https?:\/\/[^/\s]+([^\s?#]*)/.exec(text)?.[1] ?? '';
  const credential = /^(?:Bearer|Basic|Token|Bot) +(\S+)$/i.exec(text)?.slice(1) ?? [];
  return [...named, ...path.split('/').filter(isToken), ...credential];
}

/** A copy of the settings with `${NAME}` in the place of each such key, and the keys by those names. */
export function withoutEmbeddedKeys(settings: unknown): { rest: unknown; keys: Map<string, string> } {
  const keys = new Map<string, string>();

  function take(key: string, path: string[], isPassword = false): string {
    if (!isKey(key, isPassword)) return key;
    let name = path.join('_').toUpperCase().replaceAll(/\W/g, '_');
    while (keys.has(name)) name += '_NEXT';
    keys.set(name, key);
    return `\${${name}}`;
  }

  /** `label` is the value's own name, or the flag before it. */
  function walk(value: unknown, path: string[], label = ''): unknown {
    if (Array.isArray(value)) {
      const flagBefore = (at: number): string => /^-[\w-]+$/.exec(String(value[at - 1]))?.[0] ?? '';
      return value.map((item, at) => walk(item, [...path, String(at)], flagBefore(at)));
    }
    if (isRecord(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, it]) => [key, walk(it, [...path, key], key)]),
      );
    if (typeof value !== 'string' || label === 'ssh_key') return value;
    return NAMES_A_KEY.test(label)
      ? take(value, path)
      : value.replaceAll(INSIDE, (key, at: number) => take(key, path, isBeforeHost(value, key, at)));
  }

  return { rest: walk(settings, []), keys };
}
