import { z } from 'zod';
import type { Status } from '../board.ts';
import { read, write } from './method.ts';

export interface Schedule {
  id: string;
  profile: string;
  name: string;
  /** A cron expression, `every 30m`, or one ISO time. */
  schedule: string;
  timezone: string;
  prompt: string;
  /** What becomes of firings that fell due while nothing was running: one of them runs, or none. */
  ifMissed: 'run' | 'skip';
  /** The agent's conversation that each result is sent to, besides the notification. */
  session: string | null;
  /** The task that set it going, under whose cap it fires. Null for one of the person's, or from a chat. */
  creator: string | null;
  /** The project that its tasks belong to. */
  project: string | null;
  paused: boolean;
  /** Null when it is paused, or will never fire again. */
  nextAt: number | null;
  /** The latest, newest first. */
  firings: Firing[];
  createdAt: number;
}

export interface Firing {
  id: number;
  dueAt: number;
  /** `overlapped` was left out because the task of an earlier firing was still open. */
  outcome: 'fired' | 'missed' | 'overlapped';
  /** How many firings this stands for. */
  count: number;
  task: string | null;
  status: Status | null;
}

const id = z.string();
const creator = z.string().nullable().optional();
const timing = {
  schedule: z.string().trim().min(1).max(200),
  timezone: z.string().trim().max(100).optional(),
};
const fields = {
  ...timing,
  profile: z.string(),
  prompt: z.string().trim().min(1).max(200_000),
  name: z.string().trim().max(200).optional(),
  ifMissed: z.enum(['run', 'skip']).optional(),
  session: z.string().nullable().optional(),
  project: z.string().nullable().optional(),
  creator,
};

export const scheduleApi = {
  'schedule.list': read({ profile: z.string().optional() }).returns<Schedule[]>(),
  /** The next few times at which it would fire. The time zone defaults to this computer's. */
  'schedule.preview': read(timing).returns<number[]>(),
  'schedule.create': write({ ...fields, paused: z.boolean().default(false) }).returns<Schedule>(),
  /** With no `creator`, the schedule becomes the person's own. */
  'schedule.edit': write({ id, ...z.object(fields).partial().shape }).returns<Schedule>(),
  'schedule.pause': write({ id, paused: z.boolean(), creator }).returns<Schedule>(),
  /** Fires it now, and leaves its next time as it is. */
  'schedule.run': write({ id, creator }).returns<Schedule>(),
  /** The tasks that it made stay on the board. */
  'schedule.remove': write({ id }).returns<Schedule>(),
};
