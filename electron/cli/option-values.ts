// Commander's parsers for the values of options and arguments.
import { InvalidArgumentError } from 'commander';
import { parseAmount } from '#shared/budget.ts';
import { parseDuration } from '#shared/duration.ts';

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const collectAfterNo = (value: string, earlier?: string[] | false): string[] =>
  collect(value, earlier || []);

/** Commander gives false for `--no-NAME`. */
export const unsetIfFalse = <T>(value: T | false): T | null => (value === false ? null : value);

export function wholeNumber(text: string): number {
  if (!/^[+-]?\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number');
  return Number(text);
}

/** In seconds. */
export function duration(text: string): number {
  const seconds = parseDuration(text);
  if (seconds === undefined) throw new InvalidArgumentError('Give a time such as 90s, 30m or 2h');
  return seconds;
}

/** Of dollars or tokens. */
export function amount(text: string): number {
  const value = parseAmount(text);
  if (value === undefined) throw new InvalidArgumentError('Give an amount above 0, such as 2.50 or 200k');
  return value;
}
