// When a schedule fires: by the calendar, at an interval, once, or at an event.
import { isAbsolute, resolve } from 'node:path';
import { Cron } from 'croner';
import { expandHome } from '#backends/local/expand-home.ts';
import { realPath } from '#host/base/files/paths.ts';
import { parseDuration } from '#shared/duration.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import { triggerOf, WATCH, watchedPath, WEBHOOK } from '#shared/schedule.ts';
import { cronOf, shortDuration } from './words.ts';

export interface Timing {
  schedule: string;
  timezone: string;
}

const LONGEST_DAYS = 3650;

function secondsIn(text: string): number | undefined {
  const seconds = parseDuration(shortDuration(text));
  if (!seconds || seconds <= LONGEST_DAYS * 86_400) return seconds;
  throw new Refusal(
    `"${text.trim()}" is too long a wait. The limit is ${LONGEST_DAYS} days.`,
    `“${text.trim()}”太长了，上限是 ${LONGEST_DAYS} 天。`,
  );
}

const intervalOf = (schedule: string): number | undefined =>
  /^\d+$/.test(schedule) ? undefined : secondsIn(schedule.replace(/^(every\s+|每隔?)/i, ''));

/** The first firing after `time`, or null if there is none. An interval counts from `time`. */
export function nextAfter({ schedule, timezone }: Timing, time: number): number | null {
  if (triggerOf(schedule) !== 'time') return null;
  const seconds = intervalOf(schedule);
  if (seconds) return time + seconds * 1000;
  return new Cron(cronOf(schedule) ?? schedule, { timezone }).nextRun(new Date(time))?.getTime() ?? null;
}

export function upcoming(timing: Timing, after: number, most: number): number[] {
  const next = most > 0 ? nextAfter(timing, after) : null;
  return next === null ? [] : [next, ...upcoming(timing, next, most - 1)];
}

function readZone(timeZone: string | undefined): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: timeZone || undefined }).resolvedOptions().timeZone;
  } catch {
    throw new Refusal(
      `"${timeZone}" is not a time zone. Use a name such as Europe/Berlin or Asia/Shanghai.`,
      `“${timeZone}”不是时区。请使用 Asia/Shanghai 这样的名称。`,
    );
  }
}

function firstFiring(timing: Timing, after = Date.now()): number | null {
  try {
    return nextAfter(timing, after);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = phraseOf(error)
      .en.replace(/^Cron\w+: /, '')
      .replace(/\.$/, '');
    // The parser's words help only with what was meant for it.
    const detail = /^(\S+\s+){4}/.test(cronOf(timing.schedule) ?? timing.schedule) ? ` (${cause})` : '';
    throw new Refusal(
      `"${timing.schedule}" is not a schedule${detail}. Try "every 2 hours", "weekdays at 8:30", "in 30 minutes", a cron expression or an ISO time.`,
      `“${timing.schedule}”不是有效的时间安排。可以写“每 2 小时”“工作日 8:30”“30 分钟后”、cron 表达式或 ISO 时间。`,
    );
  }
}

/** A delay is stored as the moment at which it ends. */
export const pinnedAt = (time: number): string => new Date(Math.ceil(time / 1000) * 1000).toISOString();

export const isPinned = ({ schedule }: Timing): boolean => schedule.endsWith('.000Z');

function readPath(typed: string): string {
  const path = expandHome(typed.trim());
  if (isAbsolute(path)) return realPath(resolve(path));
  throw new Refusal('Give the whole path of the folder to watch.', '请填写要监视的文件夹的完整路径。');
}

/** The moment that `in 30m` or `tomorrow at 9` names. */
function momentOf(typed: string, timezone: string): number | undefined {
  const wait = /^in\s(.+)$/i.exec(typed)?.[1] ?? /^(.+?)[之以]?后$/.exec(typed)?.[1];
  const delay = wait && secondsIn(wait);
  if (delay) return Date.now() + delay * 1000;
  const time = /^(?:tomorrow\s|明天)(.+)$/i.exec(typed)?.[1];
  const schedule = time && cronOf(`day ${time}`);
  if (!schedule) return undefined;
  const midnight = nextAfter({ schedule: '0 0 * * *', timezone }, Date.now()) as number;
  return firstFiring({ schedule, timezone }, midnight - 1000) ?? undefined;
}

/** Checks what was typed, and pins a single moment. */
export function readTiming(typed: string, zone?: string): Timing {
  const watched = watchedPath(typed);
  if (watched !== undefined) return { schedule: WATCH + readPath(watched), timezone: readZone(zone) };
  if (typed === WEBHOOK) return { schedule: typed, timezone: readZone(zone) };
  const timezone = readZone(zone);
  const moment = momentOf(typed, timezone);
  const timing = { schedule: moment ? pinnedAt(moment) : typed, timezone };
  if (firstFiring(timing) !== null) return timing;
  throw new Refusal(
    `"${typed}" would never fire. Give a time that is still to come.`,
    `“${typed}”永远不会触发。请给出一个未来的时间。`,
  );
}
