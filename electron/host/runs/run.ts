import type { Mount } from '#shared/backend.ts';
import type { TaskRun } from '#shared/board.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { InboxItem } from '#shared/inbox.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import type { Activity, Draft } from '#shared/session.ts';
import type { Site } from '../backends/spec.ts';
import type { Host } from '../host.ts';
import type { Conversation } from '../sessions/histories.ts';
import type { Reservation } from '../usage/reserve.ts';
import type { Worker } from '../workers/worker.ts';
import type { Stay } from '../workspaces/stay.ts';

/** What a run is for. This is all that sets a chat's turn apart from a task's run. */
export interface RunOwner {
  /** The card that the run may change, and the board's record of the run. */
  card: { task: string; run: number; role: TaskRun['role'] } | null;
  /** Set for a subagent, which has no card of its own. */
  parent?: Run;
  workspace: string;
  /** A task's run has one, and its files are looked after through it. */
  stay?: Stay;
  /** Folders beside the workspace that a container must show. */
  mounts?: Mount[];
  /** Added to the shell's environment. */
  env: Record<string, string>;
  /** The run summarises the history, and answers nothing. */
  compacts?: boolean;
  /** Queues whatever the model should hear before its next call. */
  catchUp?(): void;
  /** The model has stopped calling tools and nothing is queued: end the run, or queue a message to go on. */
  atRest(): RunEnd | undefined;
  /** A call awaits this item. Runs in the transaction that stores the item. */
  park?(item: InboxItem): void;
}

/** One stretch of a session's life in a worker. */
export interface Run {
  conversation: Conversation;
  owner: RunOwner;
  worker: Worker;
  site: Site;
  models: ModelEndpoint[];
  /** The tools that the model was told of. */
  tools: Set<string>;
  activity: Activity;
  draft: Draft | null;
  modelCalls: number;
  /** An estimate of the next request's size. */
  contextTokens: number;
  /** Its model call's share of the budget: null between calls and under no cap, `wanted` while it waits for one. */
  reservation: Reservation | 'wanted' | null;
  warnedOfLoop: boolean;
  /** Set once the host has decided how the run ends; it takes no further step. */
  closing: RunEnd | null;
  /** Its subagents that are at work, by id: each resolves when that one has ended or paused. */
  children: Map<string, Promise<void>>;
  /** Its subagents that wait for the person. */
  parked: Set<string>;
  /** While it waits for its subagents or for room in a budget, has it look again at whether it still should. */
  wake?(): void;
  /** Never rejects. */
  ended: Promise<RunEnd>;
}

export const runKey = ({ profile, session }: Conversation): string => `${profile}/${session}`;

export const liveRun = (host: Host, conversation: Conversation): Run | undefined =>
  host.runs.get(runKey(conversation));

/** The task's or chat's run that a run works for, and which is live for as long as it is. It asks and pays. */
export const rootOf = (run: Run): Run => (run.owner.parent ? rootOf(run.owner.parent) : run);

export function setDoing(host: Host, run: Run, doing: Activity['doing']): void {
  run.activity = { ...run.activity, doing };
  const { profile, session } = run.conversation;
  host.emit({ type: 'activity.changed', profile, session, activity: run.activity });
}
