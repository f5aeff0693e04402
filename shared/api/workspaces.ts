import { z } from 'zod';
import type { Approval, Task } from '../board.ts';
import {
  type Deliverable,
  FILE_AREAS,
  type FileDiff,
  type Preview,
  type Receipt,
  type RedoResult,
  type TaskFiles,
  type TurnChanges,
  type UndoChoice,
  type UndoResult,
} from '../workspace.ts';
import { act, read, write } from './method.ts';

const id = z.string();
const path = z.string().min(1);

export const checkCommands = z.array(z.string().trim().min(1).max(10_000)).max(20);
/** Absolute paths on this computer. */
export const attachmentPaths = z.array(path).max(100);

/** With a conflict nothing is done, unless `skipConflicts`. `force` also replaces files that were `edited` since. */
const conflictOptions = { skipConflicts: z.boolean().default(false), force: z.boolean().default(false) };
/** Without `paths`, the agent's files are undone, and those of the person and the `unsure` ones are left. */
const undoOptions = { paths: z.array(path).optional(), ...conflictOptions };

export const workspaceApi = {
  /** The folder that a task with this workspace would make, since it is not there yet. */
  'task.newFolder': read({ workspace: path, assignee: z.string().nullable() }).returns<string | null>(),
  'task.receipt': read({ id }).returns<Receipt>(),
  /** Replaces the commands that must pass before the task is done. Without `unsandboxedChecks`, each keeps its mark. */
  'task.setChecks': write({
    id,
    checks: checkCommands,
    unsandboxedChecks: checkCommands.optional(),
  }).returns<Task>(),

  'task.files': read({ id }).returns<TaskFiles>(),
  /** The files that its agent handed in as results. */
  'task.deliverables': read({ id }).returns<Deliverable[]>(),
  /** Its reviewer's approval, and those of the tasks that it waited for. */
  'task.approvals': read({ id }).returns<Approval[]>(),
  'task.preview': read({
    id,
    area: z.enum(FILE_AREAS),
    path,
    language: z.enum(['en', 'zh']).optional(),
  }).returns<Preview>(),
  'task.attach': write({ id, paths: attachmentPaths.min(1) }).returns<Task>(),
  'task.detach': write({ id, name: path }).returns<Task>(),

  /** `path` is one of the receipt's files. */
  'task.diff': read({ id, path }).returns<FileDiff>(),
  /** What an undo could put back, with what the person changed meanwhile. Refused while a run works there. */
  'task.undoChoices': read({ id }).returns<UndoChoice[]>(),
  'task.undo': act({ id, ...undoOptions }).returns<UndoResult>(),
  /** Takes back the last undo that has not been taken back. */
  'task.redo': act({ id, ...conflictOptions }).returns<RedoResult>(),
  /** Deletes the folders that Troupe made for a finished task, and the kept versions of its files. */
  'task.clean': act({ id }).returns<{ removed: string[] }>(),
};

const chat = { profile: z.string(), session: z.string() };
const turn = z.int();

/** The same for a chat, turn by turn. A `session.files` event says when any of it has changed. */
export const chatChangesApi = {
  /** The turns that changed files, oldest first. */
  'session.changes': read(chat).returns<TurnChanges[]>(),
  'session.diff': read({ ...chat, turn, path }).returns<FileDiff>(),
  /** Without `turn`, here and in an undo: the last one that has changes left to undo. */
  'session.undoChoices': read({ ...chat, turn: turn.optional() }).returns<UndoChoice[]>(),
  'session.undo': act({ ...chat, turn: turn.optional(), ...undoOptions }).returns<UndoResult>(),
  /** Without `turn`: the chat's last undo. */
  'session.redo': act({ ...chat, turn: turn.optional(), ...conflictOptions }).returns<RedoResult>(),
};
