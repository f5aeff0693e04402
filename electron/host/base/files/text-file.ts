// Small text files that people edit, and JSON files that Troupe alone writes and can make again.
import { existsSync, readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { decodeText, encodeText, isExact } from '#files/text.ts';
import { writeWholeSync } from '#files/write.ts';
import { type Phrase, refusalOf } from '#shared/refusal.ts';

const stored = (file: string): Buffer => (existsSync(file) ? readFileSync(file) : Buffer.alloc(0));

/** A file's text with no BOM and with LF line ends. A missing file is empty. */
export const readText = (file: string): string => decodeText(stored(file)).text.replaceAll(/\r\n?/g, '\n');

/** Nothing for a file that is text, or is missing. Of any other, `readText` garbles a part. */
export function decodingProblem(file: string): Phrase | undefined {
  const bytes = stored(file);
  if (isExact(decodeText(bytes), bytes)) return undefined;
  return {
    en: `${file} cannot be decoded: it is damaged, or in an unknown or mixed encoding. Mend it in a text editor, and save it as UTF-8.`,
    zh: `${file} 无法解码：它已损坏，或使用了未知或混合的编码。请用文本编辑器修正，并保存为 UTF-8。`,
  };
}

/** A file system's clock may tick this slowly, so a second edit within it can leave a file's times as they were. */
const CLOCK_TICK_MS = 2000;

/** Reads files that every step needs: again whenever one may have changed, and parsed only when it has. */
export function fileReader<T>(parse: (text: string, file: string) => T): (file: string) => T {
  const seen = new Map<string, { stamp: string | undefined; text: string; value: T }>();
  return (file) => {
    const last = seen.get(file);
    const stats = statSync(file, { throwIfNoEntry: false });
    const isSettled = stats && Date.now() - stats.ctimeMs > CLOCK_TICK_MS;
    const stamp = isSettled ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : undefined;
    if (!stats && last?.text === '') return last.value;
    if (stamp && last?.stamp === stamp) return last.value;
    const text = readText(file);
    const value = last?.text === text ? last.value : parse(text, file);
    seen.set(file, { stamp, text, value });
    return value;
  };
}

/**
 * Replaces a file whole, keeping its line ends and, unless `mode` is given, its permissions. It keeps its encoding too
 * if the new text reads back the same in that, and otherwise becomes UTF-8.
 */
export function writeText(file: string, text: string, mode?: number): void {
  const problem = decodingProblem(file);
  if (problem) throw refusalOf(problem);
  const old = decodeText(stored(file));
  const wanted = text.replaceAll(/\r?\n/g, old.text.includes('\r\n') ? '\r\n' : '\n');
  const kept = encodeText(old.bom + wanted, old.encoding);
  writeWholeSync(file, kept && decodeText(kept).text === wanted ? kept : wanted, { mode });
}

/** For files that may hold a key. */
export const PRIVATE = 0o600;

/** Nothing when the file is missing or damaged. */
export const readState = <T>(file: string, schema: z.ZodType<T>): T | undefined =>
  parseState(readText(file), schema);

export function parseState<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export const writeState = (file: string, value: unknown): void =>
  writeWholeSync(file, JSON.stringify(value), { mode: PRIVATE });
