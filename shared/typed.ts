// Settings as people type them: `Off`, `$5`, `500k`, `2m`.
import { parseAmount } from './budget.ts';
import { parseDuration } from './duration.ts';
import { plainDigits } from './text.ts';

export function typedSwitch(text: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(text.trim())) return true;
  return /^(false|no|off)$/i.test(text.trim()) ? false : undefined;
}

/** The key says what the number counts, so that `2m` is two minutes of time, and two million tokens. */
export function typedNumber(key: string, text: string): number | undefined {
  const plain = plainDigits(text);
  if (/^-?\d*\.?\d+$/.test(plain)) return Number(plain);
  if (/(timeout|max_runtime)$/.test(key)) return parseDuration(plain.replaceAll(/,(?=\d{3})/g, ''));
  if (/cost$|\.price\./.test(key)) return /^\$0+(\.0+)?$/.test(plain) ? 0 : parseAmount(plain, 'cost');
  return parseAmount(plain, 'tokens');
}
