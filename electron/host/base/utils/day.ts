/** The local date, without `Intl`, which is slow to load and to call. */
export const dayOf = (date = new Date()): string =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
