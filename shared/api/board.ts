import { z } from 'zod';
import { STATUSES, type Task, type TaskDetail } from '../board.ts';
import { read, write } from './method.ts';

const id = z.string();
const title = z.string().trim().min(1).max(500);
const text = z.string().max(200_000);
const words = text.trim().min(1);
const priority = z.int();

export interface BoardState {
  paused: boolean;
  /** Whether anything runs, or will run with no help from a person. */
  moving: boolean;
  /** Cards that are neither done nor archived. */
  open: number;
}

export const boardApi = {
  'board.state': read({}).returns<BoardState>(),
  /** While paused, no new run starts. */
  'board.pause': write({ paused: z.boolean() }).returns<BoardState>(),

  /** In the order in which they would run. Archived cards are left out unless asked for. */
  'task.list': read({
    status: z.enum(STATUSES).optional(),
    assignee: z.string().optional(),
    archived: z.boolean().default(false),
  }).returns<Task[]>(),
  'task.show': read({ id }).returns<TaskDetail>(),
  'task.create': write({
    title,
    body: text.default(''),
    assignee: z.string().nullable().default(null),
    parents: z.array(id).default([]),
    priority: priority.default(0),
    triage: z.boolean().default(false),
    /** `scratch` or `dir:ABSOLUTE_PATH`. Default: the assignee's `terminal.cwd`, else scratch. */
    workspace: z.string().optional(),
    idempotencyKey: z.string().min(1).optional(),
  }).returns<Task>(),
  'task.edit': write({
    id,
    title: title.optional(),
    body: text.optional(),
    priority: priority.optional(),
    position: z.number().optional(),
  }).returns<Task>(),
  'task.assign': write({ id, assignee: z.string().nullable() }).returns<Task>(),
  'task.link': write({ parent: id, child: id }).returns<Task>(),
  'task.unlink': write({ parent: id, child: id }).returns<Task>(),
  'task.comment': write({ id, body: words }).returns<Task>(),

  'task.promote': write({ id }).returns<Task>(),
  'task.block': write({ id, reason: words.optional() }).returns<Task>(),
  /** Ends a running task's run, and blocks it until it is unblocked. */
  'task.stop': write({ id }).returns<Task>(),
  'task.unblock': write({ id, note: words.optional() }).returns<Task>(),
  'task.complete': write({ id, summary: words.optional() }).returns<Task>(),
  'task.reopen': write({ id, note: words.optional() }).returns<Task>(),
  'task.archive': write({ id }).returns<Task>(),
};
