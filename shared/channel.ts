// The channel between the host and a worker: the only place where the two meet.
import type { AcpHostFunctions, AcpWorkerFunctions } from './acp.ts';
import type { BackgroundProcess } from './api/processes.ts';
import type { BackendSpec, ShellState } from './backend.ts';
import type { McpHostFunctions, McpWorkerFunctions } from './mcp.ts';
import type { ModelEndpoint, ModelFailure, ModelProgress, Usage } from './model.ts';
import type { Answer, Phrase } from './refusal.ts';
import type { AssistantMessage, Cut, Message, Reply, ToolCall, ToolResult } from './session.ts';
import type { SkillDelivery, SkillRequest } from './skill.ts';
import type { WebHostFunctions, WebWorkerFunctions } from './web.ts';

/** A tool as a model is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
  /** Whether calls to it may overlap with each other. */
  reads: boolean;
}

/** The part of every request that stays the same for a whole session, so that provider caches hit. */
export interface Prefix {
  system: string;
  tools: ToolSpec[];
}

/** How old tool output leaves a long context. */
export interface Clearing {
  /** The tool that shows it again, which the model is told of once there is some. */
  reader: ToolSpec;
  /** The tools whose results never leave. */
  staying: string[];
}

export interface RunSpec {
  session: string;
  /** Null while the host is still asking MCP servers or a remote machine for their parts; `awaitPrefix` then gives it. */
  prefix: Prefix | null;
  history: Message[];
  clearing: Clearing;
  /** The profile's model, then its fallbacks. */
  models: ModelEndpoint[];
  backend: BackendSpec;
  shell: ShellState | null;
  /** Each core has a run already, so this one starts nothing that it may not need. */
  isCrowded: boolean;
  /** The run summarises the history, and answers nothing. */
  compacts?: boolean;
  /** A program that speaks ACP thinks in place of the loop. */
  acp?: true;
}

export type RunEnd =
  /** The model has had its say, or a tool such as `kanban_complete` closed the run. */
  | { kind: 'finished' }
  /** It waits for a person, and goes on from its stored session. */
  | { kind: 'parked' }
  /** The host asked for it, with `stop` or `suspend`. */
  | { kind: 'halted' }
  | { kind: 'model_failed'; failure: ModelFailure }
  | { kind: 'failed' | 'crashed' | 'stalled' | 'timed_out' | 'protocol_violation'; reason: Phrase };

export interface CallRef {
  message: number;
  position: number;
}

/** The host's word before a step: end here, or go on with these messages added. */
export type NextStep = { end: RunEnd } | { messages: Message[] };

/** A request that is about to be sent to a model, in tokens. */
export interface CallSize {
  input: number;
  /** With less room than this, the reply would be of no use. */
  leastOutput?: number;
}

/** What the budgets grant one request. */
export interface Grant {
  /** Set when the provider must keep the reply shorter than usual, to fit. */
  maxTokens?: number;
  /** The length of the reply, in tokens, at which to call `meter`. */
  meterAt: number;
}

/** The host's word before a tool call. */
export type Admission =
  /** Stored as started: the worker runs it with these validated arguments. */
  | {
      kind: 'run';
      args: unknown;
      /** The tool to run, when the one that was called only passes the call on. */
      tool?: string;
      unsandboxed?: true;
      /** What the sandbox has to keep from being changed, besides what its policy names. Without it, as before. */
      readOnly?: string[];
    }
  /** The host ran or refused it. */
  | { kind: 'settled'; call: ToolCall }
  | { kind: 'end'; end: RunEnd };

/** All that a runtime reports and asks during one run. The host stores each step before it answers. */
export interface RunSteps {
  awaitPrefix(this: void): Promise<Prefix>;
  /** At each point where the agent can be spoken to: the messages to send it, or the run's end. */
  nextStep(this: void): Promise<NextStep>;
  /**
   * Before every request to a model, retries too. `model` is its place in the run's models. The request is settled by
   * `storeReply`, `storeSummary` or `abandon`, or else by the run's end.
   */
  reserve(this: void, model: number, size: CallSize): Promise<{ end: RunEnd } | Grant>;
  /** Says how long the reply has grown. Gives the length at which to call again, or null if it must be cut here. */
  meter(this: void, outputTokens: number): Promise<number | null>;
  /** The request brought no reply to store. `used` is null if the provider refused it or was never reached. */
  abandon(this: void, used: Usage | null): Promise<void>;
  /** Sent without waiting for an answer. */
  progress(this: void, progress: ModelProgress): void;
  storeReply(this: void, reply: Reply): Promise<AssistantMessage>;
  storeSummary(this: void, reply: Reply, cut: Cut): Promise<Message>;
  /** Asks permission for a stored call. The host runs its own tools here. */
  admitCall(this: void, call: CallRef): Promise<Admission>;
  storeResult(this: void, call: CallRef, result: ToolResult, shell: ShellState | null): Promise<ToolCall>;
}

/** The same steps over a worker's channel, where each names its session. */
export type LoopHostFunctions = {
  [Name in keyof RunSteps]: (
    session: string,
    ...args: Parameters<RunSteps[Name]>
  ) => ReturnType<RunSteps[Name]>;
};

/** A file that an agent was handed, or a folder's names. */
export type Handed = { content: Uint8Array } | { names: string[] };

/** What a worker may ask. The host accepts only the sessions that it has running on that same channel. */
export interface HostFunctions
  extends LoopHostFunctions, AcpHostFunctions, WebHostFunctions, McpHostFunctions {
  /** All that the conversation now has running in the background. It may come between runs. */
  processes(session: string, running: BackgroundProcess[]): void;
  /** The end of what a running command has printed. Sent without waiting for an answer. */
  showOutput(session: string, output: string): void;
  fetchSkill(session: string, request: SkillRequest): Promise<Answer<SkillDelivery>>;
  readHanded(session: string, path: string): Promise<Answer<Handed>>;
  /** The proxy's URL, or null to connect directly. */
  proxyFor(origin: string): Promise<Answer<string | null>>;
}

export interface WorkerFunctions extends AcpWorkerFunctions, WebWorkerFunctions, McpWorkerFunctions {
  run(spec: RunSpec): Promise<RunEnd>;
  /** Answered by the runtime, whatever the agent is doing: proof of life, not of progress. */
  heartbeat(): void;
  /** For the programs that it starts from now on. Null leaves them those that it was started with. */
  setProxyVariables(variables: Record<string, string> | null): void;
  /** Loads what a request to such a model needs, and sends none. */
  prepareModel(model: ModelAddress): Promise<void>;
  /** Ends a run now, with the command that it is running. */
  stop(session: string): void;
  /** Ends a run at its next safe point: a model call is dropped, a started tool may finish. */
  suspend(session: string): void;
  /** Closes a conversation's backend, with everything that it started. */
  release(session: string): Promise<void>;
  stopProcess(session: string, id: string): Promise<void>;
  /** Whether anything that the conversation's commands started is still running. */
  hasProcesses(session: string): Promise<boolean>;
  /** Ends all of that. The conversation can go on. */
  endProcesses(session: string): Promise<void>;
  /** Ends the background processes that have started since a time, and the daemons in the session's sandbox. */
  endLeftovers(session: string, since: number): Promise<void>;
  listModels(endpoint: ModelEndpoint): Promise<Answer<string[]>>;
  /** Proves with one small call that the URL, key and model work. Answers with the window that a local server gives. */
  testModel(endpoint: ModelEndpoint): Promise<Answer<number | null>>;
}

/** What decides which SDK a request needs, and whether it needs the certificates. */
export type ModelAddress = Pick<ModelEndpoint, 'apiMode' | 'baseUrl'>;
