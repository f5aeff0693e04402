// Keys that stand inside another setting: in an address, a program's arguments or its environment.
import { isRecord } from '#host/base/utils/plain-data.ts';

const KEY_NAME = '(?:key|token|secret|password|passphrase|authorization|cookie|[_-](?:pat|pass|pwd))';
const NAMES_A_KEY = new RegExp(`${KEY_NAME}$`, 'i');
const INSIDE = new RegExp(
  [
    String.raw`(?<=://[^\s/:@]*:)[^\s/]+(?=@)`,
    String.raw`(?<=${KEY_NAME}=)[^\s&]+`,
    String.raw`(?<=^[\w-]*${KEY_NAME}: *)(?! )(?!Bearer |Basic ).+`,
    String.raw`(?<=Authorization: *(?:Bearer|Basic) )[^\s'"]+`,
  ].join('|'),
  'gi',
);
/** A path, another flag, a word for "no key", a placeholder or a pattern. */
const NO_KEY = /^(?:[/~-]|\.\.?\/|(?:none|true|false)$)|\$\{|\*/i;

/** A copy of the settings with `${NAME}` in the place of each such key, and the keys by those names. */
export function withoutEmbeddedKeys(settings: unknown): { rest: unknown; keys: Map<string, string> } {
  const keys = new Map<string, string>();

  function take(key: string, path: string[]): string {
    if (key === '' || NO_KEY.test(key)) return key;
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
    return NAMES_A_KEY.test(label) ? take(value, path) : value.replaceAll(INSIDE, (key) => take(key, path));
  }

  return { rest: walk(settings, []), keys };
}
