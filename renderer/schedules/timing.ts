import type { Schedule } from '#shared/api/schedules.ts';
import { watchedPath, WEBHOOK } from '#shared/schedule.ts';
import { language } from '../i18n.ts';
import { t } from './strings.ts';

export const PRESETS = ['0 * * * *', '0 9 * * *', '0 9 * * 1-5', '0 9 * * 1'];

/** 4 January 1970 was a Sunday, which is cron's day 0 and day 7. */
const weekday = (day: number): string =>
  new Date(1970, 0, 4 + day).toLocaleDateString(language(), { weekday: 'long' });

/** On the clock of the schedule's zone, with the year when it is not this one. */
export function formatIn(zone: string, time: number): string {
  const timeZone = zone.trim() || undefined;
  const yearOf = (at: number): string => new Date(at).toLocaleDateString('en', { timeZone, year: 'numeric' });
  return new Date(time).toLocaleString(language(), {
    timeZone,
    weekday: 'short',
    year: yearOf(time) === yearOf(Date.now()) ? undefined : 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}

/** An hourly, daily or weekly cron expression in words that the host reads too. Any other stays as it was written. */
export function describeTiming(schedule: string): string {
  if (schedule === '0 * * * *') return t('hourly');
  const [, minute, hour, days] = /^(\d\d?) (\d\d?) \* \* (\*|1-5|[0-7])$/.exec(schedule) ?? [];
  if (!minute) return schedule;
  const time = `${Number(hour)}:${minute.padStart(2, '0')}`;
  if (days === '*') return t('daily', { time });
  return days === '1-5' ? t('weekdays', { time }) : t('weekly', { day: weekday(Number(days)), time });
}

/** What sets a schedule off. */
export function describeTrigger({ schedule, timezone }: Pick<Schedule, 'schedule' | 'timezone'>): string {
  const path = watchedPath(schedule);
  if (path) return t('watching', { path });
  if (schedule === WEBHOOK) return t('webhook');
  // A delay is stored as its moment in UTC.
  const when = schedule.endsWith('.000Z')
    ? formatIn(timezone, Date.parse(schedule))
    : describeTiming(schedule);
  return `${when} (${timezone})`;
}
