import { formatAmount } from '#shared/budget.ts';
import { language } from '../i18n.ts';
import { t } from './strings.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** "14:02" today, and with the date on any other day. */
export function formatTime(time: number): string {
  const date = new Date(time);
  const day =
    date.toDateString() === new Date().toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(language(), {
    ...day,
    year,
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}

/** "Jan 31". */
export const formatDay = (date: Date): string =>
  date.toLocaleDateString(language(), { month: 'short', day: 'numeric' });

/** "40 s", "3 min 58 s", "25 min", "2 h 5 min". */
export function formatDuration(ms: number): string {
  const total = Math.max(0, Math.round(ms / 1000));
  const parts = {
    hours: Math.floor(total / 3600),
    minutes: Math.floor(total / 60) % 60,
    seconds: total % 60,
  };
  if (parts.hours > 0) return t(parts.minutes > 0 ? 'hoursMinutes' : 'hours', parts);
  if (parts.minutes === 0) return t('seconds', parts);
  return t(parts.minutes < 10 && parts.seconds > 0 ? 'minutesSeconds' : 'minutes', parts);
}

export function formatAgo(time: number, now: number): string {
  const ago = now - time;
  if (ago < MINUTE) return t('justNow');
  const relative = new Intl.RelativeTimeFormat(language(), { numeric: 'auto' });
  if (ago < HOUR) return relative.format(-Math.floor(ago / MINUTE), 'minute');
  if (ago < DAY) return relative.format(-Math.floor(ago / HOUR), 'hour');
  return relative.format(-Math.floor(ago / DAY), 'day');
}

/** "38K". */
export const formatCount = (count: number): string =>
  count.toLocaleString(language(), { notation: 'compact' });

/** "a, b, and c". */
export const formatList = (items: string[]): string => new Intl.ListFormat(language()).format(items);

export const formatCost = (dollars: number): string => formatAmount('cost', dollars);

const SIZE_UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte'];

export function formatSize(bytes: number): string {
  const step = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), SIZE_UNITS.length - 1);
  if (step === 0) return `${bytes} B`;
  return (bytes / 1024 ** step).toLocaleString(language(), {
    style: 'unit',
    unit: SIZE_UNITS[step],
    maximumFractionDigits: 1,
  });
}
