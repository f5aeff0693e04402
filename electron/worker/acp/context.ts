import type { Backend } from '#backends/backend.ts';
import type { HostFunctions } from '#shared/channel.ts';
import type { Agent } from '../agent/loop.ts';

/** What the run of another vendor's agent works with. */
export interface RunContext {
  host: HostFunctions;
  session: string;
  /** Troupe's own tools and steps. Its signal asks the run to end at its next safe point. */
  agent: Pick<Agent, 'prefix' | 'runTool' | 'steps' | 'signal'>;
  /** Asks it to end now. */
  stop: AbortSignal;
  backend: Backend;
  /** The same without its sandbox, for what the person has let out. */
  outside: Backend;
  /** Its absolute path on the backend. */
  workspace: string;
}
