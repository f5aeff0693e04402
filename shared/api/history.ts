import { z } from 'zod';
import { STATUSES, type Task } from '../board.ts';
import { read } from './method.ts';
import type { Spending } from './usage.ts';

/** `at` is when it was finished, or else last worked on, in the range. `spending` is all that it has ever used. */
export type WorkedTask = Task & { at: number; spending: Spending };

export interface TeamHistory {
  /** The first and last day. */
  since: string;
  until: string;
  /** Newest first, archived ones too. */
  tasks: WorkedTask[];
  /** More than are listed, when `limit` has cut the list. */
  count: number;
  finishedCount: number;
  /** All that the team or the agent used on those days, in chats too. */
  spending: Spending;
}

/** An agent's own tasks, and those that it is reviewing. */
export interface Agenda {
  working: Task[];
  /** Blocked, or waiting for a verdict. */
  waiting: Task[];
  /** The first few, in the order in which they would run. */
  next: Task[];
  nextCount: number;
  latest: Task[];
}

export const historyApi = {
  /** The tasks that were finished or worked on between two days. A day is 2026-03-02, or days ago such as 7d. */
  'task.history': read({
    since: z.string().trim(),
    until: z.string().trim().optional(),
    board: z.string().optional(),
    status: z.enum(STATUSES).optional(),
    assignee: z.string().optional(),
    project: z.string().optional(),
    limit: z.int().positive().optional(),
  }).returns<TeamHistory>(),
  'task.agenda': read({ profile: z.string() }).returns<Agenda>(),
};
