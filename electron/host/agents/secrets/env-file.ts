// A profile's .env. It is parsed into an object of its own, and never into process.env.
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'dotenv';
import { fileReader, PRIVATE, readText, writeText } from '#host/base/files/text-file.ts';
import { Refusal } from '#shared/refusal.ts';

export type Secrets = Record<string, string>;

/** Marks a value that the format cannot quote, such as one with both kinds of quotes. */
const ENCODED = 'troupe-base64:';

/** One definition: what leads up to its name, the name, and the comment after its value. */
const DEFINITION =
  /^([ \t]*(?:export[ \t]+)?)([\w.-]+)(?:[ \t]*=|:(?=[ \t]))[ \t]*(?:'[^']*'|"(?:\\"|[^"])*"|`[^`]*`|[^#\n]*?)([ \t]*(?:#.*)?)$\n?/gm;

export function parseEnv(text: string): Secrets {
  const decoded = (value: string): string =>
    value.startsWith(ENCODED) ? Buffer.from(value.slice(ENCODED.length), 'base64').toString() : value;
  return Object.fromEntries(Object.entries(parse(text)).map(([key, value]) => [key, decoded(value)]));
}

function quoted(value: string): string {
  if (!value.startsWith(ENCODED)) {
    if (/^[\w./:@+=,-]+$/.test(value)) return value;
    if (!/['\r\n\u2028\u2029]|\\$/.test(value)) return `'${value}'`;
    if (!/["\\\u2028\u2029]/.test(value)) return `"${value.replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;
  }
  return ENCODED + Buffer.from(value).toString('base64');
}

/** How the file holds a value that it cannot quote. */
export const encodedForm = (value: string): string | undefined =>
  quoted(value).startsWith(ENCODED) ? quoted(value).slice(ENCODED.length) : undefined;

/** The first definition takes the new value and keeps its comment; any later one, which would win, goes. */
function withValue(text: string, key: string, value: string | null): string {
  let pending = value === null ? '' : `${key}=${quoted(value)}`;
  const edited = text.replaceAll(DEFINITION, (whole, lead: string, name: string, comment: string) => {
    if (name !== key) return whole;
    const line = pending && `${lead}${pending}${comment}\n`;
    pending = '';
    return line;
  });
  return pending ? `${edited}${/[^\n]$/.test(edited) ? '\n' : ''}${pending}\n` : edited;
}

export const readEnv = fileReader((text): Readonly<Secrets> => Object.freeze(parseEnv(text)));

/** Sets values, or with null removes them, and leaves every other line as it is. */
export function editEnv(file: string, changes: Record<string, string | null>): void {
  const before = readText(file);
  const after = Object.entries(changes).reduce((text, [key, value]) => withValue(text, key, value), before);
  const wanted = Object.entries({ ...parseEnv(before), ...changes }).filter(([, value]) => value !== null);
  if (!isDeepStrictEqual(parseEnv(after), Object.fromEntries(wanted))) {
    throw new Refusal(
      `${file} would not read back right after this change, so it was left alone. Look in it for a quote that is never closed.`,
      `更改后 ${file} 将无法被正确读取，因此未做改动。请检查其中是否有未闭合的引号。`,
    );
  }
  writeText(file, after, PRIVATE);
}
