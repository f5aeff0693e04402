// What the host and a worker say to each other about an agent that speaks the Agent Client Protocol.
import type { BackendSpec } from './backend.ts';
import type { Answer } from './refusal.ts';
import type { Launch } from './runtimes.ts';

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
