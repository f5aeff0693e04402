import { z } from 'zod';
import { type BoardSummary, DEFAULT_BOARD, STATUSES, type Task, type TaskDetail } from '../board.ts';
import { MERGE_MODES } from '../project.ts';
import { read, write } from './method.ts';
import { attachmentPaths, checkCommands } from './workspaces.ts';

const id = z.string();
const title = z.string().trim().min(1).max(500);
const text = z.string().max(200_000);
const words = text.trim().min(1);
const priority = z.int();
const slug = z.string();
const boardName = z.string().trim().min(1).max(100);
/** A profile, or `me`. */
const reviewer = z.string().nullable();
/** Seconds. */
const maxRuntime = z.int().positive().nullable();
export const maxTokens = z.int().positive().nullable().optional();
/** US dollars. */
export const maxCost = z.number().positive().nullable().optional();

export interface BoardState {
  paused: boolean;
  /** Whether anything runs, or will run with no help from a person. */
  moving: boolean;
  /** Cards that are neither done nor archived. */
  open: number;
}

const chat = z.object({ profile: z.string(), session: z.string() });

export const boardApi = {
  'board.state': read({}).returns<BoardState>(),
  /** While paused, no new run starts. */
  'board.pause': write({ paused: z.boolean() }).returns<BoardState>(),

  'board.list': read({}).returns<BoardSummary[]>(),
  /** With no slug, one is made from the name. */
  'board.create': write({ slug: slug.optional(), name: boardName }).returns<BoardSummary>(),
  'board.rename': write({ slug, name: boardName }).returns<BoardSummary>(),
  /** Only a board with no open card. Its finished cards move to the default board's archive. */
  'board.remove': write({ slug }).returns<null>(),

  /** In the order in which they would run. Archived cards are left out unless asked for. */
  'task.list': read({
    /** Default: every board. */
    board: slug.optional(),
    status: z.enum(STATUSES).optional(),
    assignee: z.string().optional(),
    project: z.string().optional(),
    archived: z.boolean().default(false),
  }).returns<Task[]>(),
  /** Those that were made from a chat, oldest first. */
  'task.fromChat': read(chat.shape).returns<Task[]>(),
  'task.show': read({ id }).returns<TaskDetail>(),
  'task.create': write({
    title,
    body: text.default(''),
    board: slug.default(DEFAULT_BOARD),
    /** Default: its project's. */
    reviewer: reviewer.optional(),
    /** Default: the one that its workspace lies in. */
    project: z.string().optional(),
    /** Default: its project's, else `ask`. */
    merge: z.enum(MERGE_MODES).optional(),
    maxRuntime: maxRuntime.default(null),
    maxTokens,
    maxCost,
    assignee: z.string().nullable().default(null),
    parents: z.array(id).default([]),
    priority: priority.default(0),
    triage: z.boolean().default(false),
    /** `scratch`, or `dir:`, `shared:` or `worktree:` and a path. Default: its project's, else the assignee's. */
    workspace: z.string().optional(),
    attachments: attachmentPaths.default([]),
    /** A chat whose latest images and files are attached too, or those of its one `message`. */
    attachFrom: chat.extend({ message: z.int().optional() }).optional(),
    checks: checkCommands.default([]),
    /** The agent in whose name `checks` are written, so that they pass its approvals. */
    checkAuthor: z.string().optional(),
    /** Checks that run outside the sandbox. They need not be repeated in `checks`. */
    unsandboxedChecks: checkCommands.default([]),
    idempotencyKey: z.string().min(1).optional(),
    /** The chat that asks for it. The task is made in that agent's name, and its result goes there. */
    chat: chat.optional(),
    /** A chat that its result goes to, when the task is the person's own. */
    reportTo: chat.optional(),
  }).returns<Task>(),
  'task.edit': write({
    id,
    title: title.optional(),
    body: text.optional(),
    priority: priority.optional(),
    position: z.number().optional(),
    reviewer: reviewer.optional(),
    maxRuntime: maxRuntime.optional(),
    maxTokens,
    maxCost,
  }).returns<Task>(),
  'task.assign': write({ id, assignee: z.string().nullable() }).returns<Task>(),
  'task.link': write({ parent: id, child: id }).returns<Task>(),
  'task.unlink': write({ parent: id, child: id }).returns<Task>(),
  'task.comment': write({ id, body: words }).returns<Task>(),

  /** An idea with no agent goes to `kanban.orchestrator_profile`, when that is set. */
  'task.promote': write({ id }).returns<Task>(),
  'task.block': write({ id, reason: words.optional() }).returns<Task>(),
  /** Ends a running task's run, and blocks it until it is unblocked. */
  'task.stop': write({ id }).returns<Task>(),
  'task.unblock': write({ id, note: words.optional() }).returns<Task>(),
  'task.complete': write({ id, summary: words.optional() }).returns<Task>(),
  'task.approve': write({ id, note: words.optional() }).returns<Task>(),
  'task.requestChanges': write({ id, reason: words }).returns<Task>(),
  'task.reopen': write({ id, note: words.optional() }).returns<Task>(),
  'task.archive': write({ id }).returns<Task>(),
};
