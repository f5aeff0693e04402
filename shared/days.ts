// Local dates, written 2026-03-02.
import { plainDigits } from './text.ts';

/** Without `Intl`, which is slow to load and to call. */
export const dayOf = (date = new Date()): string =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** The day that is `days` later, or with a negative number earlier. */
export function dayAfter(day: string, days: number): string {
  const date = new Date(`${day}T12:00`);
  date.setDate(date.getDate() + days);
  return dayOf(date);
}

const NAMED_DAYS = new Map([
  ['today', '0d'],
  ['yesterday', '1d'],
]);

/** A date with its year first, today, yesterday, or a number of days ago such as 7d. Nothing for any other text, or a day that no month has. */
export function parseDay(text: string): string | undefined {
  const [, days] = /^(\d{1,4})d$/.exec(NAMED_DAYS.get(text.toLowerCase()) ?? text) ?? [];
  if (days) return dayAfter(dayOf(), -Number(days));
  const parts = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(plainDigits(text))?.slice(1);
  const day = parts?.map((part) => part.padStart(2, '0')).join('-');
  const date = new Date(`${day}T12:00`);
  return !Number.isNaN(date.getTime()) && dayOf(date) === day ? day : undefined;
}
