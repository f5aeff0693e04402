// What the host and a worker say to each other about an agent that speaks the Agent Client Protocol.
import type { BackendSpec } from './backend.ts';
import type { Admission, CallRef, RunEnd } from './channel.ts';
import type { Usage } from './model.ts';
import type { Answer } from './refusal.ts';
import type { Launch, RuntimeName } from './runtimes.ts';
import type { Reply, ToolResult, UserContent } from './session.ts';
import type { Todo } from './tools/todo.ts';

/** One of the choices that the program offers for a session. `model` and `mode` are among the categories. */
export interface AgentOption {
  id: string;
  name: string;
  category: string | null;
  current: string;
  choices: { value: string; name: string }[];
}

/** What a program says of itself when it is started. */
export interface AgentInfo {
  name: string | null;
  version: string | null;
  /** False only if it says so. Some find out at their first model call. */
  signedIn: boolean;
  /** Empty until it is signed in. */
  options: AgentOption[];
}

export interface AcpWorkerFunctions {
  /** Starts the program, opens a session in the backend's workspace, and ends it. No model is called. */
  probeAgent(spec: { label: string; launch: Launch; backend: BackendSpec }): Promise<Answer<AgentInfo>>;
}

/** A session of the program's own, in which it keeps the history. */
export interface AgentSession {
  id: string;
  /** In dollars, as it last reported for the whole session. */
  cost: number;
}

/** What a run needs in order to start the program. */
export interface AgentStart {
  runtime: RuntimeName;
  label: string;
  launch: Launch;
  model: string | null;
  /** Its other options, by their ids. */
  options: Record<string, string>;
  /** The files that its sandbox keeps read-only, since undo could not restore them. */
  readOnly: string[];
  /** The seconds of silence that make a stall. Null for a task, whose watchdog sees to that. */
  stallTimeout: number | null;
  /** The seconds for which it may go on trying a failed model call, before Troupe takes over the wait. */
  retryTimeout: number;
}

/** What one turn has used so far. */
export interface TurnUsage extends Pick<Reply, 'provider' | 'model'> {
  usage: Usage;
  /** The whole session's cost, where the program reports one. */
  sessionCost?: number;
}

/** What such a run asks of the host, beside the steps that every runtime takes. Each call names its session first. */
export interface AcpHostFunctions {
  /** Gets the backend ready. That may have to wait for the person. */
  prepareAgent(session: string): Promise<AgentStart | { end: RunEnd }>;
  /** Before each start of the program: the session to resume, unless the history has gone on without it. */
  agentSession(session: string): Promise<AgentSession | null>;
  /** All that the program's session has yet to hear. A new one is also told what came before it. */
  beginTurn(session: string, agentSession: { id: string; isNew: boolean }): Promise<UserContent>;
  /** Stores a reply, and gives its id. Earlier calls that still run get a result that says so. */
  storeStep(session: string, reply: Reply): Promise<number>;
  /** Asks the gates about calls of the program's own tools, which go ahead together or not at all. */
  admitOwnCalls(session: string, calls: CallRef[]): Promise<Admission[]>;
  /** For an own call that has begun without asking. */
  startOwnCall(session: string, call: CallRef): Promise<void>;
  /** It replaces a result that said that the call still ran. */
  storeOwnResult(session: string, call: CallRef, result: ToolResult): Promise<void>;
  /** For an own call that was approved after its run had ended: the same action may be taken once. */
  allowOnce(session: string, call: CallRef): Promise<void>;
  /** For a turn that was cut short: the calls that had begun have an unknown effect. */
  interruptCalls(session: string): Promise<void>;
  storePlan(session: string, todos: Todo[]): Promise<void>;
  /** Replaces the turn's earlier report, and says whether a cap has been reached. */
  reportUsage(session: string, report: TurnUsage): Promise<boolean>;
}
