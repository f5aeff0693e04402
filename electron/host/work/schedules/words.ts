// Times as people say them, in English and Chinese.
import { plainDigits } from '#shared/text.ts';

/** Up to 59, before a unit. The one that follows 周, or is next in a list of days, names a day. */
const NUMERAL =
  /(?<![周期,、和])零?(?:([二三四五]?)十([一二三四五六七八九]?)|([一两二三四五六七八九]))(?=[点分秒天周个小星号]|$)/g;

const digitOf = (numeral: string): number => '一二三四五六七八九'.indexOf(numeral.replace('两', '二')) + 1;

/** `八点` and `８点` as `8点`, in lower case. */
const inDigits = (typed: string): string =>
  plainDigits(typed)
    .toLowerCase()
    .replaceAll(NUMERAL, (_whole, tens: string, ones: string, single?: string) =>
      String(single ? digitOf(single) : (tens ? digitOf(tens) : 1) * 10 + (ones ? digitOf(ones) : 0)),
    );

const UNITS = {
  s: /^(sec(ond)?s?|秒钟?)$/,
  m: /^(min(ute)?s?|分钟?)$/,
  h: /^(h(ou)?rs?|个?小时)$/,
  d: /^(days?|天)$/,
};
const WEEK = /^(weeks?|周|个?星期)$/;

/** `2 hours` as `2h`. Anything else stays as it is. */
export const shortDuration = (text: string): string =>
  inDigits(text).replaceAll(
    /(\d+(?:\.\d+)?)\s*([a-z]+|\p{Script=Han}+)/gu,
    (whole, amount: string, unit: string) => {
      if (WEEK.test(unit)) return `${Number(amount) * 7}d`;
      const [letter] = Object.entries(UNITS).find(([, pattern]) => pattern.test(unit)) ?? [];
      return letter ? `${amount}${letter}` : whole;
    },
  );

const DAY_NAMES = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

function dayOf(word: string): number {
  const [, character] = /^(?:周|星期)?(.)$/.exec(word) ?? [];
  if (character) return '日一二三四五六'.indexOf(character.replace('天', '日'));
  const stem = word.replace(/s$/, '');
  return stem.length < 3 ? -1 : DAY_NAMES.findIndex((name) => name.startsWith(stem));
}

/** Cron's field for the days of the week. */
function daysOf(words: string): string | undefined {
  if (/^(day|daily|天|日)$/.test(words)) return '*';
  if (/^(weekdays?|个?工作日)$/.test(words)) return '1-5';
  if (/^(weekends?|个?周末)$/.test(words)) return '0,6';
  const days = words.split(/\s*(?:,\s*and\b|\band\b|[,，、和])\s*/).map(dayOf);
  return days.includes(-1) ? undefined : days.join();
}

const AT =
  /^(?<days>\D*?)\s*(?:\bat\s+)?(?<part>早上|上午|中午|下午|晚上)?\s*(?<hour>\d\d?)(?:[:：.点](?<minute>\d\d?|半)?分?)?\s*(?<half>am|pm)?$/;

const MONTHLY = /^(?:month(?:ly)?\s+on\s+the\s+|个?月\s*)(\d\d?)(?:st|nd|rd|th|[号日])?(?!\d)\s*(.+)$/;

/** The cron expression for words such as `weekdays at 8:30`. */
export function cronOf(typed: string): string | undefined {
  const text = inDigits(typed).replace('noon', '12:00').replace('midnight', '0:00');
  const rest = text.replace(/^(every\s+|each\s+|on\s+|每)/, '');
  if (/^(hour|hourly|个?小时)$/.test(rest)) return '0 * * * *';
  if (/^(minute|分钟)$/.test(rest)) return '* * * * *';
  const [, date, time] = MONTHLY.exec(rest) ?? [];
  if (date) return cronOf(`day ${time}`)?.replace('*', date);
  const { days: named, part = '', hour, minute = '0', half } = AT.exec(rest)?.groups ?? {};
  const days = named ? daysOf(named) : undefined;
  if (!days || (half && Number(hour) > 12)) return undefined;
  const isNight = part === '晚上' && [0, 1, 2, 3, 4, 12, 24].includes(Number(hour));
  const isLate = half === 'pm' || /[下晚]/.test(part) || (part === '中午' && Number(hour) < 3);
  const hours =
    half === 'am' || isNight ? Number(hour) % 12 : isLate ? (Number(hour) % 12) + 12 : Number(hour);
  return `${minute === '半' ? 30 : Number(minute)} ${hours} * * ${days}`;
}
