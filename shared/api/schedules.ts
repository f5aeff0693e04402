import { z } from 'zod';
import type { Status } from '../board.ts';
import type { Phrase } from '../refusal.ts';
import { maxCost, maxTokens } from './board.ts';
import { read, write } from './method.ts';
import { checkCommands } from './workspaces.ts';

/** What is stored of a schedule. */
export interface ScheduleSettings {
  id: string;
  profile: string;
  name: string;
  /** Times, in words or as a cron expression; an interval; one ISO time; `watch:PATH`; or `webhook`. */
  schedule: string;
  timezone: string;
  prompt: string;
  /** What becomes of firings that fell due while nothing was running: one of them runs, or none. */
  ifMissed: 'run' | 'skip';
  /** A command that runs first, and decides whether there is anything to do. */
  condition: string | null;
  /** The agent's conversation that each result is sent to, besides the notification. */
  session: string | null;
  /** The task that set it going, under whose cap it fires. Null for one of the person's, or from a chat. */
  creator: string | null;
  /** From here to `maxCost`, what each of its tasks gets. Null is what any task would. */
  project: string | null;
  workspace: string | null;
  checks: string[];
  reviewer: string | null;
  maxTokens: number | null;
  maxCost: number | null;
  paused: boolean;
  /** Null when it is paused, waits for an event, or will never fire again. */
  nextAt: number | null;
  createdAt: number;
}

export interface Schedule extends ScheduleSettings {
  /** For a webhook, its path on the HTTP API. */
  url: string | null;
  /** The latest, newest first. */
  firings: Firing[];
  /** The latest firing that reported something. */
  lastResult: Firing | null;
  /** Of all its firings. `cost` is null when no call had a known price. */
  spent: { tokens: number; cost: number | null };
}

export interface Firing {
  id: number;
  dueAt: number;
  /**
   * Only `fired` has a task. `overlapped` was left out because the task of an earlier firing was still open, `skipped`
   * because its condition found nothing to do, and `failed` for its `error`.
   */
  outcome: 'fired' | 'missed' | 'overlapped' | 'skipped' | 'failed';
  /** How many firings this stands for. */
  count: number;
  task: string | null;
  status: Status | null;
  /** Its agent had nothing to report. */
  quiet: boolean;
  summary: string | null;
  error: Phrase | null;
  tokens: number;
  cost: number | null;
}

const id = z.string();
const creator = z.string().nullable().optional();
const timing = {
  schedule: z.string().trim().min(1).max(1000),
  timezone: z.string().trim().max(100).optional(),
};
const fields = {
  ...timing,
  profile: z.string(),
  prompt: z.string().trim().min(1).max(200_000),
  name: z.string().trim().max(200).optional(),
  ifMissed: z.enum(['run', 'skip']).optional(),
  condition: z.string().trim().max(10_000).nullable().optional(),
  session: z.string().nullable().optional(),
  project: z.string().nullable().optional(),
  workspace: z.string().nullable().optional(),
  checks: checkCommands.optional(),
  reviewer: z.string().nullable().optional(),
  maxTokens,
  maxCost,
  creator,
};

export const scheduleApi = {
  'schedule.list': read({ profile: z.string().optional() }).returns<Schedule[]>(),
  /** Its latest 200 firings, newest first. */
  'schedule.history': read({ id }).returns<Firing[]>(),
  /** The next few times at which it would fire. The time zone defaults to this computer's. */
  'schedule.preview': read(timing).returns<number[]>(),
  'schedule.create': write({ ...fields, paused: z.boolean().default(false) }).returns<Schedule>(),
  /** With no `creator`, the schedule becomes the person's own. */
  'schedule.edit': write({ id, ...z.object(fields).partial().shape }).returns<Schedule>(),
  'schedule.pause': write({ id, paused: z.boolean(), creator }).returns<Schedule>(),
  /** Fires it now, if its condition says so, and leaves its next time as it is. */
  'schedule.run': write({ id, creator }).returns<Schedule>(),
  /** The tasks that it made stay on the board. */
  'schedule.remove': write({ id }).returns<Schedule>(),
};
