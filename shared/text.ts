// Cutting text to a length, and putting it together. Lengths are in UTF-16 units, as everywhere in JavaScript.
import { Refusal } from './refusal.ts';

/** It never ends in half of a character, which providers refuse and screens show as a box. */
export const clipped = (text: string, length: number): string =>
  text
    .slice(0, length)
    .replace(/\p{Surrogate}$/u, '')
    .toWellFormed();

/** With an ellipsis where something was left out. */
export const shortened = (text: string, length: number): string =>
  text.length > length ? `${clipped(text, length).trimEnd()}…` : text;

/** On one line, with single spaces. */
export const squeezed = (text: string): string => text.replaceAll(/\s+/g, ' ').trim();

/** A name that was typed, as a refusal shows it: it may be of any length, and hold anything. */
export const quoted = (name: string): string => JSON.stringify(clipped(name, 80));

/** The first line, as the title of something that has none. */
export const titleOf = (text: string, length = 60): string =>
  shortened(text.split('\n', 1).join('').trim(), length);

type Maybe = string | null | undefined | false;

/** Those that have something to say, with a blank line between them. */
export const paragraphs = (...texts: Maybe[]): string => texts.filter(Boolean).join('\n\n');

/** Nothing when there are no items. */
export const listOf = (heading: string, items: string[]): Maybe =>
  items.length > 0 && `${heading}:\n${items.map((item) => `- ${item}`).join('\n')}`;

/** The first `most` lines, and then how many are left out. */
export const atMost = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;

/** Letter for letter, as a Markdown code block that nothing in the text can close. */
export function codeBlock(code: string, language = ''): string {
  const longest = code.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** `codeBlock`, for a text whose closing blank space means nothing. */
export const fenced = (code: string, language = ''): string => codeBlock(code.trimEnd(), language);

/** `quote`, for a command that a person reads: a plain word stays bare. */
export const asWord = (text: string): string => (/^[\w./][\w./-]*$/.test(text) ? text : quote(text));

/** Makes any text one word for a POSIX shell. */
export function quote(text: string): string {
  if (text.includes('\0')) {
    throw new Refusal(
      'A command or path cannot hold a NUL character. Remove it.',
      '命令或路径中不能包含 NUL 字符，请将其删除。',
    );
  }
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A program's name may come with its arguments, as a README gives it. A path is left whole, since it may hold spaces. */
export function commandWords(typed: string): string[] {
  const line = typed.trim();
  if (!/^([\w.-]+\s|["'])/.test(line)) return [line];
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** A number as it comes from a Chinese input method, with full-width digits or 。for the point, in ASCII. */
export const plainDigits = (typed: string): string => typed.normalize('NFKC').replaceAll('。', '.').trim();

/** A whole number as "12,000". The first `toLocaleString` of a process loads its locale data, which slows its start. */
export const withCommas = (whole: number): string => String(whole).replaceAll(/\B(?=(\d{3})+$)/g, ',');

/** readline also ends a line at these two, which JSON.stringify leaves as they are. */
export const escapeSeparators = (json: string): string =>
  json.replaceAll('\u2028', String.raw`\u2028`).replaceAll('\u2029', String.raw`\u2029`);
