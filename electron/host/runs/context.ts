// What runs need of the host, and the places where a feature joins a run. `app/features.ts` fills those.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Worker } from '#host/base/workers/worker.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { SnapshotPart } from '#shared/api/memory.ts';
import type { BackgroundProcess } from '#shared/api/processes.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { Run, RunOwner, RunStart } from './run.ts';
import type { Runtime } from './runtime.ts';
import type { CallContext, Outcome, Tool, ToolSource } from './tool.ts';

export interface RunsContext extends WorkspacesContext {
  features: RunFeatures;
  /** The live runs, by `runKey`. */
  runs: Map<string, Run>;
  processes: Set<ProcessGroup>;
  /** Profiles whose folder is being moved. Nothing of theirs starts. */
  released: Set<string>;
}

/** A conversation with processes running. It lasts until they have all ended, or their worker has. */
export interface ProcessGroup {
  conversation: Conversation;
  task: string | null;
  /** The `runKey` of the task's or chat's own conversation, which a subagent's is not. */
  root: string;
  worker: Worker;
  running: BackgroundProcess[];
  dissolve(): void;
}

export type Objection<T> = T | undefined | Promise<T | undefined>;

/** Ends the run in place of the next model call. */
export type ModelGate<Context = RunsContext> = (host: Context, run: Run) => Objection<RunEnd>;

/** Answers a call in the tool's place, makes it await a person, or lets it go on outside the sandbox. */
export type ToolGate<Context = RunsContext> = (
  context: CallContext<Context>,
  tool: Tool,
  args: unknown,
) => Objection<Outcome | 'unsandboxed'>;

/** A part of the system prompt; nothing when it has nothing to say. `notes` are the workspace's instructions. */
export type PromptSection<Context = RunsContext> = (
  host: Context,
  owner: RunOwner,
  notes: string | undefined,
  conversation: Conversation,
) => string | undefined;

/** What has changed since the prefix was fixed and the session has not heard. It goes with its unanswered message. */
export type News<Context = RunsContext> = (host: Context, run: RunStart) => string | undefined;

/** The present text of a part of the prompt that a session reads only once. */
export type Snapshot<Context = RunsContext> = (host: Context, conversation: Conversation) => string;

/** The moments in a run's life, in their order. */
export interface RunHook<Context = RunsContext> {
  /** Before the run exists. What it throws fails the run. */
  starting?: (host: Context, start: RunStart) => void;
  /** Before each model call: queues what the model should hear. */
  catchUp?: (host: Context, run: Run) => void;
  /** The model's reply has been stored. */
  replied?: (host: Context, run: Run) => void;
  /** The model has nothing to answer. The run goes on to its end unless this waits until `hasNews`. */
  idle?: (host: Context, run: Run, hasNews: () => boolean) => Promise<void>;
  /** Something has changed that the run may be waiting for. */
  nudged?: (host: Context, run: Run) => void;
  /** After its last step, while it still counts as live. */
  ending?: (host: Context, run: Run, end: RunEnd) => Promise<void>;
  ended?: (host: Context, run: Run) => Promise<void>;
}

/** Each list is gone through in order. Of gates, the first to object wins. */
export interface RunFeatures<Context = RunsContext> {
  runtimeOf: (profiles: Profiles, profile: string) => Runtime;
  tools: ToolSource<Context>[];
  modelGates: ModelGate<Context>[];
  toolGates: ToolGate<Context>[];
  promptSections: PromptSection<Context>[];
  news: News<Context>[];
  snapshots: Record<SnapshotPart, Snapshot<Context>>;
  runHooks: RunHook<Context>[];
}
