import { z } from 'zod';
import type { Task } from '../board.ts';
import { type DevServer, type Pushed, type ReviewedChanges, type Side, SIDES } from '../review.ts';
import { act, read, write } from './method.ts';

const id = z.string();
const path = z.string().min(1);
/** Compares with the round that the person last sent back, not with the start of the task. */
const onlyNew = z.boolean().default(false);

const lineComment = z.strictObject({
  path,
  side: z.enum(SIDES).default('new'),
  line: z.int().positive(),
  /** The last line of several. */
  endLine: z.int().positive().optional(),
  body: z.string().trim().min(1).max(20_000),
  /** The lines as the person saw them. Default: as they are now. */
  quote: z.string().max(200_000).optional(),
});

export type LineComment = z.output<typeof lineComment>;

export const reviewApi = {
  /** Every changed file with its diff, or those of `paths`. No more diffs are made once they reach `characters`. */
  'task.diffs': read({
    id,
    onlyNew,
    paths: z.array(path).optional(),
    characters: z.int().nonnegative().optional(),
  }).returns<ReviewedChanges>(),
  /** The whole of a changed text file, before and after. */
  'task.texts': read({ id, onlyNew, path }).returns<Record<Side, string>>(),
  /** One request for changes. Work in review goes back, a finished task is reopened, and any other hears it as a comment. */
  'task.sendReview': write({
    id,
    note: z.string().trim().max(200_000).default(''),
    comments: z.array(lineComment).max(500).default([]),
  }).returns<Task>(),

  /** Pushes the task's branch, and opens a pull request unless it has one. */
  'task.pullRequest': act({ id }).returns<Pushed>(),

  /** `command` is the project's, while the task has a workspace here. A `dev.changed` event says when `server` has changed. */
  'dev.show': read({ id }).returns<{ command: string | null; server: DevServer | null }>(),
  /** Does nothing if it is running. */
  'dev.start': act({ id }).returns<DevServer>(),
  'dev.stop': act({ id }).returns<{ stopped: boolean }>(),
};
