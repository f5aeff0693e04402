// When a schedule fires: by a cron expression, at an interval, or once.
import { Cron } from 'croner';
import { parseDuration } from '#shared/duration.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';

export interface Timing {
  schedule: string;
  timezone: string;
}

const LONGEST_DAYS = 3650;

function secondsIn(text: string): number | undefined {
  const seconds = parseDuration(text);
  if (!seconds || seconds <= LONGEST_DAYS * 86_400) return seconds;
  throw new Refusal(
    `"${text.trim()}" is too long a wait. The limit is ${LONGEST_DAYS} days.`,
    `“${text.trim()}”太长了，上限是 ${LONGEST_DAYS} 天。`,
  );
}

const intervalOf = (schedule: string): number | undefined =>
  /^\d+$/.test(schedule) ? undefined : secondsIn(schedule.replace(/^every\s+/i, ''));

/** The first firing after `time`, or null if there is none. An interval counts from `time`. */
export function nextAfter({ schedule, timezone }: Timing, time: number): number | null {
  const seconds = intervalOf(schedule);
  if (seconds) return time + seconds * 1000;
  return new Cron(schedule, { timezone }).nextRun(new Date(time))?.getTime() ?? null;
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

function firstFiring(timing: Timing): number | null {
  try {
    return nextAfter(timing, Date.now());
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = phraseOf(error)
      .en.replace(/^Cron\w+: /, '')
      .replace(/\.$/, '');
    throw new Refusal(
      `"${timing.schedule}" is not a schedule (${cause}). Use a cron expression such as "0 9 * * 1-5", "every 2h", "in 30m" or an ISO time.`,
      `“${timing.schedule}”不是有效的时间安排。请使用 cron 表达式（如 0 9 * * 1-5）、every 2h、in 30m 或 ISO 时间。`,
    );
  }
}

/** A delay is stored as the moment at which it ends. */
export const pinnedAt = (time: number): string => new Date(Math.ceil(time / 1000) * 1000).toISOString();

export const isPinned = ({ schedule }: Timing): boolean => schedule.endsWith('.000Z');

/** Checks what was typed, and pins `in 30m` to its moment. */
export function readTiming(typed: string, zone?: string): Timing {
  const delay = /^in\s/i.test(typed) ? secondsIn(typed.slice(2)) : undefined;
  const schedule = delay ? pinnedAt(Date.now() + delay * 1000) : typed;
  const timing = { schedule, timezone: readZone(zone) };
  if (firstFiring(timing) !== null) return timing;
  throw new Refusal(
    `"${typed}" would never fire. Give a time that is still to come.`,
    `“${typed}”永远不会触发。请给出一个未来的时间。`,
  );
}
