// What work in progress keeps in memory, and the places where a feature joins a task's life.
import type { FSWatcher } from 'node:fs';
import type { Worker } from '#host/base/workers/worker.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { RunFeatures } from '#host/runs/context.ts';
import type { Run, TaskClaim } from '#host/runs/run.ts';
import type { CallContext } from '#host/runs/tool.ts';
import type { Turn } from '#host/state/changes/turns.ts';
import type { Board, BoardChange } from '#host/state/databases/board.ts';
import type { Recorder } from '#host/workspaces/changes/recorder.ts';
import type { Watcher } from '#host/workspaces/changes/watcher.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import type { MethodName, Params, Result } from '#shared/api/index.ts';
import type { Task } from '#shared/board.ts';
import type { ModelFailure } from '#shared/model.ts';
import type { ToolResult } from '#shared/session.ts';

export interface WorkContext extends CapabilitiesContext {
  features: RunFeatures & TaskFeatures;
  chats: Chats;
  dispatch: Dispatch;
  merges: Merges;
  /** Makes an API request as a client would, with its validation, masking and idempotency. A retry has the same `id`. */
  call<Name extends MethodName>(
    this: void,
    name: Name,
    params: Params<Name>,
    id?: string,
  ): Result<Name> | Promise<Result<Name>>;
  /** Goes on with whatever work is due. */
  resume(): void;
}

export interface Chats {
  turns: Map<string, ChatTurn>;
  workers: Map<string, ChatWorker>;
  /** By `runKey`. */
  recordings: Map<string, ChatRecording>;
  /** The recordings that are being closed or recovered. */
  closing: Set<Promise<void>>;
}

export interface ChatRecording {
  turn: Turn;
  recorder: Recorder;
  machine: Machine;
}

export interface ChatTurn {
  startedAt: number;
  profile: string;
  /** By the person. A turn that was halted for any other reason goes on later. */
  stopped: boolean;
  /** The run that the person stopped. */
  cutShort?: Run;
  /** Whether its next run only summarises the history. */
  compacts?: boolean;
  done: Promise<void>;
}

export interface ChatWorker {
  worker: Worker;
  users: number;
  idle?: NodeJS.Timeout;
}

export interface Dispatch {
  /** Whether a client that wants the board worked is attached. */
  active: boolean;
  /** The open runs that this host is seeing to their end, by the board's run id. */
  jobs: Map<number, { profile: string; done: Promise<void> }>;
  /** The runs whose worktrees are being made ready, by the board's run id. `command` is there once it has started. */
  setUps: Map<number, { task: string; profile: string; command?: string; stop: AbortController }>;
  /** By schedule. */
  watches: Map<string, FolderWatch>;
  /** Work that no run waits for, such as on worktrees, by name. */
  chores: Map<string, { stop: AbortController; done: Promise<unknown> }>;
  cooldowns: Cooldowns;
  /** By task: how many of its runs in a row have had no reply from the model. */
  unanswered: Map<string, number>;
  news: News;
  /** Its host has closed, so whatever still ends must not look at the board. */
  isClosed?: true;
  pass?: NodeJS.Immediate;
  alarm?: NodeJS.Timeout;
}

export interface FolderWatch {
  path: string;
  watcher: Watcher;
  /** When to read the folder again, by `performance.now`. Zero once it may have changed. */
  lookAt: number;
  isLooking: boolean;
}

export interface Merges {
  /** The batch that each repository is working, and the readings of git that the queue has begun. */
  jobs: Map<string, Promise<void>>;
  /** Every reading of git that is under way. */
  reads: Set<Promise<void>>;
  /** Clients for whom the queue is worked, also while the board is not. */
  waiters: Set<{ ids: string[]; resolve(): void }>;
  /** By the file of the target branch. */
  watchers: Map<string, FSWatcher>;
  /** A target may have moved since git was read. */
  isStale: boolean;
  stop: AbortController;
}

export interface Cooldown {
  failure: ModelFailure;
  until: number;
  /** How many waits in a row have proved too short. */
  relapses: number;
}

export type Cooldowns = Map<string, Cooldown>;

export interface News {
  changes: BoardChange[];
  /** The long lists that are being made, by id. A task that changes meanwhile is taken out, to be read again. */
  drafts: Set<Map<string, Task>>;
  /** The team-wide state that clients last heard of. */
  teamState: string;
}

/** One thing to tell a task's agent, and the key under which a session remembers having heard it. */
export interface BriefPart {
  key: string;
  text(): string;
  /** What the agent is to do, which is cut last when a brief is too long. */
  essential?: boolean;
}

export interface TaskFeatures<Context = WorkContext> {
  /** What an agent is told after its parents' handoffs. */
  briefParts: ((board: Board, task: string) => BriefPart[])[];
  /** Asked before the checks. One that answers keeps the task from being completed. */
  completionGuards: ((context: CallContext<Context>, claim: TaskClaim) => ToolResult | undefined)[];
  /** Run before the dispatcher picks tasks, while the board is being worked. Each returns when it is due again. */
  timedJobs: ((host: Context) => number)[];
  /** Run after every change to the board. */
  followUps: ((host: Context) => void)[];
}
