import { z } from 'zod';
import type { Task } from '../board.ts';
import {
  FILE_AREAS,
  type FileDiff,
  type Preview,
  type Receipt,
  type TaskFiles,
  type UndoResult,
} from '../workspace.ts';
import { act, read, write } from './method.ts';

const id = z.string();
const path = z.string().min(1);

export const checkCommands = z.array(z.string().trim().min(1).max(10_000)).max(20);
/** Absolute paths on this computer. */
export const attachmentPaths = z.array(path).max(100);

export const workspaceApi = {
  'task.receipt': read({ id }).returns<Receipt>(),
  /** Replaces the commands that must pass before the task is done. */
  'task.setChecks': write({ id, checks: checkCommands }).returns<Task>(),

  'task.files': read({ id }).returns<TaskFiles>(),
  'task.preview': read({ id, area: z.enum(FILE_AREAS), path }).returns<Preview>(),
  'task.attach': write({ id, paths: attachmentPaths.min(1) }).returns<Task>(),
  'task.detach': write({ id, name: path }).returns<Task>(),

  /** `path` is one of the receipt's files. */
  'task.diff': read({ id, path }).returns<FileDiff>(),
  /** With a conflict nothing is undone, unless `skipConflicts`. `paths` narrows it to some of the files. */
  'task.undo': act({
    id,
    paths: z.array(path).optional(),
    skipConflicts: z.boolean().default(false),
  }).returns<UndoResult>(),
  /** Merges a finished worktree task into the branch that its repository is on. */
  'task.merge': act({ id }).returns<{ branch: string; into: string }>(),
  /** Deletes the folders that Troupe made for a finished task, and the kept versions of its files. */
  'task.clean': act({ id }).returns<{ removed: string[] }>(),
};
