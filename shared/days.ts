// Local dates, written 2026-03-02.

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

/** A date, today, yesterday, or a number of days ago such as 7d. Nothing for any other text, or a day that no month has. */
export function parseDay(text: string): string | undefined {
  const [, days] = /^(\d{1,4})d$/.exec(NAMED_DAYS.get(text.toLowerCase()) ?? text) ?? [];
  if (days) return dayAfter(dayOf(), -Number(days));
  const date = new Date(`${text}T12:00`);
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(date.getTime()) && dayOf(date) === text
    ? text
    : undefined;
}
