import { language } from '../i18n.ts';
import { t } from './strings.ts';

export const PRESETS = ['0 * * * *', '0 9 * * *', '0 9 * * 1-5', '0 9 * * 1'];

/** 4 January 1970 was a Sunday, which is cron's day 0 and day 7. */
const weekday = (day: number): string =>
  new Date(1970, 0, 4 + day).toLocaleDateString(language(), { weekday: 'long' });

/** An hourly, daily or weekly cron expression in words. Any other timing stays as it was written. */
export function describeTiming(schedule: string): string {
  if (schedule === '0 * * * *') return t('hourly');
  const [, minute, hour, days] = /^(\d\d?) (\d\d?) \* \* (\*|1-5|[0-7])$/.exec(schedule) ?? [];
  if (!minute) return schedule;
  const time = `${Number(hour)}:${minute.padStart(2, '0')}`;
  if (days === '*') return t('daily', { time });
  return days === '1-5' ? t('weekdays', { time }) : t('weekly', { day: weekday(Number(days)), time });
}
