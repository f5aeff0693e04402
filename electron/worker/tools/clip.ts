// A cut may fall inside a surrogate pair, and providers refuse a request that holds half of one.
import { clipped } from '#shared/text.ts';

/** The most that any tool's result may hold. */
export const RESULT_CHARACTERS = 50_000;

export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const note = `[… ${text.length - 2 * half} characters left out …]`;
  return `${text.slice(0, half)}\n${note}\n${text.slice(-half)}`.toWellFormed();
}

export function clipEnd(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${clipped(text, limit)} [… ${text.length - limit} more characters]`;
}
