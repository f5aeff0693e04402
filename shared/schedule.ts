// What the host and its clients both know of a schedule.
import type { ScheduleSettings } from './api/schedules.ts';
import { clipped, squeezed } from './text.ts';

export const WEBHOOK = 'webhook';
export const WATCH = 'watch:';

/** The path that it watches, if it does. */
export const watchedPath = (schedule: string): string | undefined =>
  schedule.startsWith(WATCH) ? schedule.slice(WATCH.length) : undefined;

export const triggerOf = (schedule: string): 'time' | 'watch' | 'webhook' =>
  schedule === WEBHOOK ? 'webhook' : schedule.startsWith(WATCH) ? 'watch' : 'time';

const NAME_LENGTH = 60;

/** The name of a schedule that was given none. */
export const nameFrom = (prompt: string): string => clipped(squeezed(prompt), NAME_LENGTH).trim();

/** What a schedule has unless it is given something else. */
export const BLANK_SCHEDULE = {
  ifMissed: 'run',
  condition: null,
  session: null,
  creator: null,
  project: null,
  workspace: null,
  checks: [],
  reviewer: null,
  maxTokens: null,
  maxCost: null,
} satisfies Partial<ScheduleSettings>;
