// Lengths of time as people type them: 90s, 30m, 1h30m, 2d.
import type { Phrase } from './refusal.ts';
import { plainDigits } from './text.ts';

const SECONDS_IN = { d: 86_400, h: 3600, m: 60, s: 1 };
const PART = /(\d+(?:\.\d+)?)\s*([dhms])\s*/g;

/** Whole seconds, or undefined for text that is no length of time. A bare number is seconds. */
export function parseDuration(text: string): number | undefined {
  const typed = plainDigits(text).toLowerCase().replace(/^\d+$/, '$&s');
  if (typed.replaceAll(PART, '') !== '') return undefined;
  const parts = [...typed.matchAll(PART)].map(
    ([, amount, unit]) => Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN],
  );
  const seconds = Math.round(parts.reduce((sum, part) => sum + part, 0));
  return seconds > 0 && Number.isSafeInteger(seconds) ? seconds : undefined;
}

export function formatDuration(seconds: number): string {
  let text = '';
  let rest = Math.round(seconds);
  for (const [unit, size] of Object.entries(SECONDS_IN)) {
    if (rest >= size) text += `${Math.floor(rest / size)}${unit}`;
    rest %= size;
  }
  return text || '0s';
}

const CHINESE_UNITS: Record<string, string> = { d: '天', h: '小时', m: '分钟', s: '秒' };

/** For a sentence in each language. */
export function durationWords(seconds: number): Phrase {
  const en = formatDuration(seconds);
  return { en, zh: en.replaceAll(/[dhms]/g, (unit) => ` ${CHINESE_UNITS[unit]} `).trimEnd() };
}
