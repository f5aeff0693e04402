import type { TaskMerge } from './merge.ts';
import type { MergeMode } from './project.ts';
import type { Phrase } from './refusal.ts';
import type { Verdict, WorkspaceKind } from './workspace.ts';

export const STATUSES = [
  'triage',
  'todo',
  'ready',
  'running',
  'blocked',
  'review',
  'done',
  'archived',
] as const;
export type Status = (typeof STATUSES)[number];

export const isFinished = ({ status }: { status: Status }): boolean =>
  status === 'done' || status === 'archived';

export const DEFAULT_BOARD = 'default';

export interface BoardSummary {
  slug: string;
  name: string;
  /** Cards that are neither done nor archived. */
  open: number;
}

export type WaitingKind =
  | 'triage'
  | 'draft'
  | 'parents'
  | 'unassigned'
  | 'missing_profile'
  | 'no_model'
  | 'no_dispatcher'
  | 'capacity'
  | 'paused'
  | 'budget'
  | 'backoff'
  | 'rate_limit'
  | 'unreachable'
  | 'out_of_reach'
  | 'workspace'
  | 'missing_project'
  | 'merging'
  | 'stopping'
  | 'set_up'
  | 'person';

/** Why a card is not moving, and what would free it. */
export interface Waiting {
  kind: WaitingKind;
  message: string;
  /** `message` in each language. */
  phrase: Phrase;
  /** The command that frees a blocked card, whose `message` is only its question or cause. */
  next?: string;
  /** When it goes on by itself. */
  until?: number;
}

export interface Task {
  id: string;
  board: string;
  title: string;
  body: string;
  status: Status;
  assignee: string | null;
  /** A profile, or `me`. */
  reviewer: string | null;
  /** The work has been handed in and awaits a verdict. While such a task is `running`, the run is its reviewer's. */
  reviewing: boolean;
  /** Seconds that one run may take. Null means the team's limit. */
  maxRuntime: number | null;
  /** Its budget, in tokens and in US dollars. Null means its agent's usual one. */
  maxTokens: number | null;
  maxCost: number | null;
  /** Higher runs first; `position` orders cards of one priority, lowest first. */
  priority: number;
  position: number;
  parents: string[];
  project: string | null;
  /** Null means its project's, or else `ask`. */
  mergeMode: MergeMode | null;
  workspaceKind: WorkspaceKind;
  /** An absolute path, once made. */
  workspace: string | null;
  /** The git repository of a worktree. */
  repository: string | null;
  /** Where a worktree task's finished work is. Null when there is none to merge. */
  merge: TaskMerge | null;
  /** What its checks said, once the work is handed in. */
  verdict: Verdict | null;
  /** Some of the work that was handed in could not be recorded. Its receipt says why. */
  partlyRecorded: boolean;
  /** The handoff of a finished task. */
  summary: string | null;
  /** The agent's latest `kanban_heartbeat` note in this run. */
  note: string | null;
  waiting: Waiting | null;
  createdBy: string;
  /** The task whose agent made this one, or the goal whose plan it is in. It is no dependency. */
  creator: string | null;
  createdAt: number;
  updatedAt: number;
  completedAt: number | null;
}

export interface Comment {
  id: number;
  /** A profile's name, or `me`. */
  author: string;
  body: string;
  createdAt: number;
}

/** A reviewer's verdict on work that is done, with whatever caveats it had. */
export interface Approval {
  task: string;
  title: string;
  /** A profile's name, or `me`. */
  by: string;
  note: string | null;
}

export type RunOutcome =
  | 'completed'
  | 'changes_requested'
  | 'blocked'
  | 'parked'
  | 'waiting'
  | 'stopped'
  | 'reassigned'
  | 'interrupted'
  | 'rate_limited'
  | 'failed'
  | 'crashed'
  | 'stalled'
  | 'timed_out'
  | 'protocol_violation';

export interface TaskRun {
  id: number;
  profile: string;
  role: 'work' | 'review';
  session: string;
  pid: number | null;
  /** Null while the run may still change its card. */
  outcome: RunOutcome | null;
  summary: string | null;
  metadata: Record<string, unknown> | null;
  artifacts: string[];
  error: string | null;
  /** `error` in each language. */
  phrase: Phrase | null;
  /** The sandbox was wanted and could not start, so its commands had the person's own rights. */
  unsandboxed: boolean;
  startedAt: number;
  /** Null until all of its processes are known to have ended. */
  endedAt: number | null;
}

export type TaskEventKind =
  | 'created'
  | 'edited'
  | 'assigned'
  | 'linked'
  | 'unlinked'
  | 'commented'
  | 'heartbeat'
  | 'promoted'
  | 'freed'
  | 'held'
  | 'started'
  | 'requeued'
  | 'blocked'
  | 'unblocked'
  | 'submitted'
  | 'changes_requested'
  | 'completed'
  | 'rejected'
  | 'attached'
  | 'queued'
  | 'returned'
  | 'merged'
  | 'reverted'
  | 'discarded'
  | 'undone'
  | 'redone'
  | 'cleaned'
  | 'reopened'
  | 'archived';

export interface TaskEvent {
  id: number;
  task: string;
  kind: TaskEventKind;
  /** A profile's name or `me`; null when Troupe itself acted. */
  actor: string | null;
  /** The reason, the note, the new assignee or the other task's id. */
  detail: string | null;
  /** `detail` in each language, when it is a reason. */
  phrase: Phrase | null;
  createdAt: number;
}

/** Lists are oldest first. */
export interface TaskDetail {
  task: Task;
  parents: string[];
  children: string[];
  comments: Comment[];
  events: TaskEvent[];
  runs: TaskRun[];
}
