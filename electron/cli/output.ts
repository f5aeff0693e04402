// All that the command prints. Titles, replies and errors are other people's text, so none may steer the terminal.
import { fstatSync, writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type StringWidth from 'string-width';
import type { Phrase } from '#shared/refusal.ts';
import { squeezed } from '#shared/text.ts';

/** The text without escape sequences or control characters, other than tabs and line feeds. */
export const plain = (text: string): string =>
  stripVTControlCharacters(text).replaceAll(/[^\P{Cc}\t\n]/gu, '');

export const oneLine = (text: string): string => squeezed(plain(text));

export const indent = (text: string): string => text.replaceAll(/^(?=.)/gm, '  ');

export const localTime = (epoch: number, timeZone?: string): string =>
  // Swedish happens to write dates the ISO way.
  new Date(epoch).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });

/** Aligned columns, one line for each row. */
export function table(rows: string[][]): string {
  // Required here, since setting up its Unicode patterns would add a tenth to every command's start.
  const { default: stringWidth } = require('string-width') as { default: typeof StringWidth };
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  }
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** A table under its heading, or the sentence that says there is nothing to list. */
export const listing = (heading: string[], rows: string[][], none: string): string =>
  rows.length > 0 ? table([heading, ...rows]) : none;

/** Text on stdout, as it is. When that is a file, Node's stream would take a write that a full disk cut for a whole one. */
export function emit(text: string): void {
  if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
  else process.stdout.write(text);
}

/** A line of the result, on stdout. */
export function say(text: string): void {
  emit(`${plain(text)}\n`);
}

/** A line beside the result, on stderr. */
export function note(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** On a terminal, a line on stderr that the next one replaces. Null clears it. */
export function showDoing(doing: Phrase | null): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${oneLine(doing?.en ?? '')}`);
}

export function sayJson(value: unknown): void {
  emit(`${JSON.stringify(value ?? null, null, 2)}\n`);
}

/** Writes to a pipe are asynchronous, and exiting would cut them short. */
export async function flush(): Promise<void> {
  const streams = [process.stdout, process.stderr];
  await Promise.all(streams.map((stream) => new Promise((resolve) => stream.write('', resolve))));
}
