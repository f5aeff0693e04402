import type { Worker } from '#host/base/workers/worker.ts';
import type { OpenItem } from '#host/state/inbox/items.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import type { Recorder } from '#host/workspaces/changes/recorder.ts';
import type { WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';
import type { TaskRun } from '#shared/board.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Activity, Draft } from '#shared/session.ts';
import type { RunKind } from '#shared/tools/declare.ts';
import type { RunsContext } from './context.ts';
import type { RuntimeSession } from './runtime.ts';

/** A run's hold on a task: only the live run of a task may change it. */
export interface TaskClaim {
  task: string;
  /** The board's record of the run. */
  run: number;
  role: TaskRun['role'];
  lease: WorkspaceLease;
  /** A schedule made the task. */
  isFiring: boolean;
}

/** What a run is for, and where it works. A chat's turn, a task and a subagent each make one. */
export interface RunOwner {
  /** Null for a chat and a subagent. */
  claim: TaskClaim | null;
  /** Set for a subagent. */
  parent?: Run;
  target: BackendTarget;
  /** Added to the shell's environment. */
  env: Record<string, string>;
  /** The run summarises the history, and answers nothing. */
  compacts?: boolean;
  /** The run answers a question about a finished task. It changes nothing, and waits for nobody. */
  readOnly?: boolean;
  /** A chat's, for its first call that may change files. A task's is in its lease. */
  recorder?(): Promise<Recorder>;
  /** A chat's, where its sandbox may end: makes the folder there and its copy on this machine agree. */
  syncCopy?(): Promise<void>;
  /** Queues whatever the model should hear before its next call. */
  catchUp?(): void;
  /** The model has stopped calling tools and nothing is queued: end the run, or queue a message to go on. */
  atRest(): RunEnd | undefined;
  /** A call awaits this item. Runs in the transaction that stores the item. */
  park?(item: OpenItem): void;
  /** Keeps the worker after the run, for the sake of its background processes. Without it they end with the run. */
  keepWorker?(until: Promise<void>): void;
}

export interface RunStart {
  readonly conversation: Conversation;
  readonly owner: RunOwner;
  readonly worker: Worker;
}

/** One stretch of a session's life in a worker. A feature keeps its own state about a run in a WeakMap of its own. */
export interface Run extends RunStart {
  readonly models: ModelEndpoint[];
  readonly runtime: RuntimeSession;
  /** Never rejects. */
  readonly ended: Promise<RunEnd>;
  /** How the run ends, once that is decided. It then takes no further step. */
  readonly closing: RunEnd | null;
  /** Aborts when the run closes. Whatever the run waits for gives up then. */
  readonly signal: AbortSignal;
  /** Decides how the run ends, unless that has been decided. Returns the end that stands. */
  close(end: RunEnd): RunEnd;

  // How far it has got. Only this layer writes these.
  /** The tools that the model was told of. */
  tools: Set<string>;
  activity: Activity;
  draft: Draft | null;
  output: string | null;
  modelCalls: number;
}

export const runKindOf = ({ claim, parent }: RunOwner): RunKind =>
  parent ? 'subagent' : (claim?.role ?? 'chat');

export const runKey = ({ profile, session }: Pick<Conversation, 'profile' | 'session'>): string =>
  `${profile}/${session}`;

export const liveRun = (host: RunsContext, conversation: Conversation): Run | undefined =>
  host.runs.get(runKey(conversation));

export const runInWorker = (host: RunsContext, scope: string, session: string): Run | undefined =>
  host.runs
    .values()
    .find(({ worker, conversation }) => worker.scope === scope && conversation.session === session);

/** The run of the task or chat that a run works for. Its subagents ask the person, and spend, in its name. */
export const rootOf = (run: Run): Run => (run.owner.parent ? rootOf(run.owner.parent) : run);

export function setDoing(host: RunsContext, run: Run, doing: Activity['doing']): void {
  run.activity = { ...run.activity, doing, doingSince: Date.now() };
  const { profile, session } = run.conversation;
  host.emit({ type: 'activity.changed', profile, session, activity: run.activity });
}

/** For what holds up a model call: until `work` is over, the run says so in place of "thinking". */
export async function waitingOn<T>(
  host: RunsContext,
  run: Run,
  on: Phrase,
  work: () => Promise<T>,
): Promise<T> {
  if (!run.closing) setDoing(host, run, { kind: 'waiting', on });
  try {
    return await work();
  } finally {
    if (!run.closing) setDoing(host, run, { kind: 'thinking' });
  }
}

/** Something has changed: has these runs, or all, look again at whatever they wait for. */
export function nudgeRuns(host: RunsContext, runs: Iterable<Run> = host.runs.values()): void {
  for (const run of runs) {
    for (const hook of host.features.runHooks) {
      try {
        hook.nudged?.(host, run);
      } catch (error) {
        host.fault(error);
      }
    }
  }
}
