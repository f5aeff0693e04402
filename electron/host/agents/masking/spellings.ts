// The ways in which one secret may be written, and how each is found in a text.
import { unescape } from 'node:querystring';
import { keysInside } from '#host/agents/secrets/embedded-keys.ts';
import { namesAKey } from '#host/agents/secrets/literal-keys.ts';

export type Named = [name: string, value: string];

export interface Spelling {
  name: string;
  text: string;
  /** What is shown in its place. */
  shown: string;
}

/** Shorter values, such as `true` or a port, turn up in ordinary text. */
const MIN_LENGTH = 12;
/** For a value that is known to be a key or a password, and is no plain word or number. */
const MIN_KEY_LENGTH = 8;

const PASSWORD_IN_URL = /:\/\/([^\s/:@]*):([^\s/]+)@/g;

export const maskFor = (name: string): string => `[secret:${name}]`;

/** With nothing left that a shell or an address gives a meaning to. */
export const percentEncoded = (text: string): string =>
  encodeURIComponent(text.toWellFormed()).replaceAll(/[!'()*]/g, (sign) => `%${hexOf(sign)}`);

const hexOf = (sign: string): string => Buffer.from(sign).toString('hex').toUpperCase();

const isDistinct = (text: string, isKey: boolean): boolean =>
  text.length >= MIN_LENGTH ||
  (isKey && text.length >= MIN_KEY_LENGTH && /\d/.test(text) && /[a-z]/i.test(text));

/** A key of several lines is also shown line by line, with numbers between. */
const formsOf = (value: string): string[] =>
  [value, JSON.stringify(value).slice(1, -1), value.replaceAll(' ', '+'), ...value.split(/\r?\n/)].filter(
    (form) => !/^-----[A-Z ]+-----$/.test(form),
  );

/** A password that is too short to look for alone is known by its place in an address. */
function loginsIn([name, value]: Named): Spelling[] {
  const shown = maskFor(name);
  return [...value.matchAll(PASSWORD_IN_URL)].flatMap(([, user = '', written = '']) => {
    const password = unescape(written);
    if (password === user || password.includes('${')) return [];
    const basic = Buffer.from(`${unescape(user)}:${password}`).toString('base64');
    const placed = isDistinct(password, true) ? [] : [written, password, percentEncoded(password)];
    return [
      ...(isDistinct(basic, false) ? [{ name, text: basic, shown }] : []),
      ...placed.map((text) => ({ name, text: `:${text}@`, shown: `:${shown}@` })),
    ];
  });
}

/** The keys that stand inside a value, which an address keeps when its host or its path is changed. */
export function spellingsInside([name, value]: Named): Spelling[] {
  const keys = keysInside(value).flatMap((key) => [key, unescape(key)].flatMap(formsOf));
  return [
    ...keys.filter((text) => isDistinct(text, true)).map((text) => ({ name, text, shown: maskFor(name) })),
    ...loginsIn([name, value]),
  ];
}

export const spellingsOf = ([name, value]: Named, isKey = namesAKey(name)): Spelling[] => [
  ...formsOf(value)
    .filter((text) => isDistinct(text, isKey))
    .map((text) => ({ name, text, shown: maskFor(name) })),
  ...spellingsInside([name, value]),
];

/** Programs differ in which characters they percent-encode, and an address inside another is encoded twice. */
function encodedPattern(text: string): RegExp {
  const either = (sign: string): string => {
    const bytes = hexOf(sign).replaceAll(/../g, '%(?:25)?$&');
    const encoded = bytes.replaceAll(/[A-F]/g, (digit) => `[${digit}${digit.toLowerCase()}]`);
    return `(?:${encoded}|\\u{${sign.codePointAt(0)?.toString(16)}}${sign === ' ' ? '|\\+' : ''})`;
  };
  return new RegExp(Array.from(text, either).join(''), 'gu');
}

/** A longer pattern would not compile. */
const MAX_ENCODED_LENGTH = 1000;

/**
 * Replaces each of `spellings`, in their order. `standIn` is also told whether the one found was percent-encoded. A
 * pattern is built only for a secret that the decoded text is known to hold.
 */
export function replaceSpellings(
  text: string,
  spellings: Spelling[],
  standIn: (spelling: Spelling, encoded: boolean) => string | undefined,
): string {
  const decoded = /%[\da-f]{2}/i.test(text) ? decodingsOf(text) : '';
  let rest = text;
  for (const spelling of spellings) {
    const { text: secret } = spelling;
    if (rest.includes(secret)) rest = rest.replaceAll(secret, (found) => standIn(spelling, false) ?? found);
    if (decoded && secret.length <= MAX_ENCODED_LENGTH && decoded.includes(secret.replaceAll('+', ' ')))
      rest = rest.replaceAll(encodedPattern(secret), (found) => standIn(spelling, true) ?? found);
  }
  return rest;
}

function decodingsOf(text: string): string {
  const decode = (it: string): string =>
    it.replaceAll(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  const once = decode(text);
  return (text.includes('%25') ? `${once}\n${decode(once)}` : once).replaceAll('+', ' ');
}
