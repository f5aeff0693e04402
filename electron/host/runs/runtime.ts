// A runtime is what thinks for an agent. The board, briefs, checks, the Inbox and transcripts do not know which it is.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { BackendSpec } from '#shared/backend.ts';
import type { Prefix, RunEnd, RunSteps } from '#shared/channel.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import type { RunsContext } from './context.ts';
import type { RunStart } from './run.ts';

/** What an agent would run on. */
export interface Readiness {
  /** Agents with the same account share its rate limits, and wait them out together. */
  account: string;
  /** The models that Troupe calls itself, whose calls can be reserved ahead. The agent's own comes first. */
  models: ModelEndpoint[];
  /** A vendor's own sign-in pays, so its usage is an estimate, and is outside the team's cap. */
  isEstimated?: boolean;
}

/** What a run starts from. Settings and secrets are read afresh for each. */
export interface RunSetup extends RunStart, Pick<Readiness, 'models'> {
  backend: BackendSpec;
  /** Null while it is still being put together; `RunSteps.awaitPrefix` then gives it. */
  prefix: Prefix | null;
}

export interface RuntimeSession {
  /** Rejects if the runtime's process dies. */
  ended: Promise<RunEnd>;
  /** Ends it now, with the command that it is running. */
  stop(): void;
  /** Ends it at its next safe point: a model call is dropped, a started tool may finish. */
  suspend(): void;
}

export interface Runtime {
  capabilities: {
    /** Whether the person can have a chat's history summarised. */
    compacts: boolean;
  };
  /** Refuses, naming what is missing, when the agent cannot run. `model` stands in for the agent's own. */
  require(profiles: Profiles, profile: string, model?: string | null): Readiness;
  /** Starts the session, or goes on with it from wherever it stopped. */
  start(setup: RunSetup, steps: RunSteps): RuntimeSession;
}

/** The agent's runtime, once that has said that the agent can run. */
export function requireRuntime(
  { features, profiles }: RunsContext,
  profile: string,
  model?: string | null,
): Readiness & { runtime: Runtime } {
  const runtime = features.runtimeOf(profiles, profile);
  return { runtime, ...runtime.require(profiles, profile, model) };
}
