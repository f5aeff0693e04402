// Small text files that people edit, and JSON files that Troupe alone writes and can make again.
import { existsSync, readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { writeWholeSync } from '#files/write.ts';

const stored = (file: string): string =>
  existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';

/** A file's text with no BOM and with LF line ends. A missing file is empty. */
export const readText = (file: string): string => stored(file).replaceAll(/\r\n?/g, '\n');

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
    if (stamp && last?.stamp === stamp) return last.value;
    const text = readText(file);
    const value = last?.text === text ? last.value : parse(text, file);
    seen.set(file, { stamp, text, value });
    return value;
  };
}

/** Replaces a file atomically, keeping its line ends and, unless `mode` is given, its permissions. */
export function writeText(file: string, text: string, mode?: number): void {
  const lineEnd = stored(file).includes('\r\n') ? '\r\n' : '\n';
  writeWholeSync(file, text.replaceAll(/\r?\n/g, lineEnd), { mode });
}

/** For files that may hold a key. */
export const PRIVATE = 0o600;

/** Nothing when the file is missing or damaged. */
export function readState<T>(file: string, schema: z.ZodType<T>): T | undefined {
  const text = readText(file);
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export const writeState = (file: string, value: unknown): void =>
  writeText(file, JSON.stringify(value), PRIVATE);
