// Chats, task runs and every other conversation are stored as one kind of session. Times are epoch milliseconds.
import type { Usage } from './model.ts';
import type { Phrase } from './refusal.ts';
import type { PathNeed } from './sandbox.ts';

export interface Session {
  id: string;
  profile: string;
  title: string;
  source: 'chat' | 'task' | 'subagent';
  task: string | null;
  /** `waiting` is parked on an inbox item. */
  state: 'idle' | 'running' | 'waiting';
  /** Why the last run failed; cleared when the next one starts. */
  error: Phrase | null;
  /** A model id that overrides the profile's for this session. */
  model: string | null;
  /** The project in whose folder a chat works. */
  project: string | null;
  /** One of its runs wanted the sandbox, which could not start. */
  unsandboxed: boolean;
  createdAt: number;
  updatedAt: number;
}

/** What the app shows beside a result's text. The model never sees it. */
export type ToolDisplay =
  | { kind: 'command'; exitCode: number | null }
  | { kind: 'lines'; count: number }
  /** The person's own words: their answer to a question, or their note on a denial. A form has a line a field. */
  | { kind: 'answer'; text: string; question?: string; isForm?: true }
  | { kind: 'subagents'; ids: string[] }
  | { kind: 'diff'; path: string; patch: string };

export interface Image {
  mediaType: string;
  /** Base64. */
  data: string;
}

export interface ToolResult {
  text: string;
  images?: Image[];
  isError?: boolean;
  /** With `isError`: why the call did not do its job, when that is no failure of its own. */
  cause?: 'stopped' | 'denied' | 'interrupted' | 'skipped';
  display?: ToolDisplay;
  /** What the sandbox kept from the call, so that the person can be offered those paths. */
  refused?: PathNeed[];
  /** The call has put a question to the person, and is made again once that is answered. Never stored. */
  awaits?: true;
}

export interface OwnTool {
  reads: boolean;
  /** The call's arguments lack what it writes, so Troupe could not make it in the agent's place. */
  isPartial?: true;
}

/** A call as the model made it. `arguments` is its text, which may not be JSON. */
export interface RequestedCall {
  id: string;
  name: string;
  arguments: string;
  /**
   * Set for a tool of another vendor's agent, which runs the call itself. The call has the name
   * and the arguments of Troupe's tool for the same job, where there is one.
   */
  own?: OwnTool;
  /** Whatever the wire format has to send back with this call, such as a signature. */
  replay?: unknown;
}

/** A call holds its own result, so no history can have one without the other. */
export interface ToolCall extends RequestedCall {
  /** What the call is about, in one line: a command, a path, a question. */
  subject: string;
  state: 'queued' | 'awaiting' | 'started' | 'finished';
  result: ToolResult | null;
  startedAt: number | null;
  finishedAt: number | null;
}

/** What a model calls the result of one call of a message. */
export const resultId = (message: number, position: number): string => `r${message}-${position}`;

export interface UserContent {
  text: string;
  images?: Image[];
  /** `runtime` is Troupe speaking: a brief, a comment passed on, a reminder. */
  origin: 'person' | 'runtime';
  /** The agents that the person's message calls. The chat's own answers only if it is among them. */
  mentions?: string[];
  /** The answer of an agent that was mentioned. The first paragraph of `text` says whose it is, for the model. */
  guest?: {
    profile: string;
    error: Phrase | null;
    stopped?: true;
    /** Its own session, and the messages there in which it called tools for this answer. */
    steps?: { session: string; messages: number[] };
  };
}

/** One answer of a model, before it is stored. */
export interface Reply {
  text: string;
  reasoning: string;
  calls: RequestedCall[];
  provider: string;
  model: string;
  usage: Usage | null;
  /** Set when the reply reached its output limit before the model had finished. */
  cutOff?: true;
  /** Set when the person stopped the reply before the model had finished. */
  stopped?: true;
  /** Tools that the provider would not take, and that the run goes on without. Only the first such reply names them. */
  leftOut?: string[];
  /** Set when old tool output left the context just before this reply: how many of the latest steps kept theirs. */
  spared?: number;
  /** Whatever the wire format has to send back with this turn, such as signed reasoning. */
  replay?: unknown;
}

interface Stored {
  /** Rises with each message of a profile, and is never used twice. */
  id: number;
  createdAt: number;
}

/** Which messages a summary stands in for, when the model is next called. They stay in the history. */
export interface Cut {
  /** The id of the last of them. */
  through: number;
  /** Whether the session's first message is still sent. */
  keepsBrief: boolean;
  /** An estimate of the next request's size. */
  contextTokens: number;
}

interface InHistory extends Stored {
  /** The replies that once followed it, and that the person had another try at. Oldest first; no model sees them. */
  replaced?: Reply[];
}

export interface UserMessage extends InHistory, UserContent {
  role: 'user';
  /** The time and the budget, as the model was told them with this message. */
  situation?: string;
  /** Set when `text` is a summary of earlier messages, with the model call that wrote it. */
  compaction?: Cut & Pick<Reply, 'provider' | 'model' | 'usage'>;
}

export interface AssistantMessage extends InHistory, Omit<Reply, 'calls'> {
  role: 'assistant';
  calls: ToolCall[];
}

export type Message = UserMessage | AssistantMessage;

/** A message that arrived mid-run. It joins the history before the next model call. */
export interface QueuedMessage extends Stored, UserContent {}

/** The reply that is streaming now. It is not stored until it is whole. */
export interface Draft {
  text: string;
  reasoning: string;
}

export interface Transcript {
  session: Session;
  messages: Message[];
  queued: QueuedMessage[];
  draft: Draft | null;
  /** The end of what the running command has printed. */
  output: string | null;
}

/** What a live run is doing now. */
export interface Activity {
  profile: string;
  session: string;
  task: string | null;
  /** When the run began. */
  since: number;
  /** When it began with what it is doing now. */
  doingSince: number;
  doing:
    | { kind: 'thinking' }
    /** The model has not been asked yet. `on` says what for, as a status line. */
    | { kind: 'waiting'; on: Phrase }
    /** It waits for its subagents. */
    | { kind: 'subagents' }
    | { kind: 'tool'; name: string; subject: string }
    | { kind: 'retry'; reason: Phrase; until: number };
}

/** A message in the history that a caller of the HTTP API keeps. */
export interface CallerMessage extends Pick<UserContent, 'text' | 'images'> {
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
}
