// JSON files that Troupe alone writes in a profile's folder, and that can be made again.
import type { z } from 'zod';
import { PRIVATE } from './layout.ts';
import { readText, writeText } from './text-file.ts';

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
