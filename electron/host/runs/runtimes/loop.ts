// Troupe's own runtime: the loop in `worker/agent/loop.ts`, which takes each of its steps over the worker's channel.
import { hash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import type { RunSetup, Runtime, RuntimeSession } from '#host/runs/runtime.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { Clearing, LoopHostFunctions, RunSpec, RunSteps } from '#shared/channel.ts';
import { asHeard } from '#shared/situation.ts';
import { historyTools } from '#shared/tools/history.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import { specOf } from '#shared/tools/spec.ts';

const clearingRules = (): Clearing => ({
  reader: specOf('read_result', historyTools.read_result),
  staying: [...toolDeclarations].filter(([, tool]) => tool.staysInContext).map(([name]) => name),
});

/** Of the sessions that are in a worker now, by the worker's scope and the session's id. */
const live = new Map<string, RunSteps>();

/** A worker that has died rejects every call, and has ended its runs by dying. */
const ignore = (): void => {};

/** Has the run's worker play it, and lets that worker take its steps. */
export function startInWorker(
  { conversation, worker: { rpc, scope }, models, backend, prefix }: RunSetup,
  steps: RunSteps,
  rest: Pick<RunSpec, 'history' | 'compacts' | 'acp'>,
): RuntimeSession {
  const { session } = conversation;
  const shell = readValue(conversation, 'shell');
  const isCrowded = live.size >= availableParallelism();
  live.set(`${scope}/${session}`, steps);
  return {
    ended: rpc
      .run({ session, models, prefix, shell, backend, isCrowded, clearing: clearingRules(), ...rest })
      .finally(() => live.delete(`${scope}/${session}`)),
    stop: () => void rpc.stop(session).catch(ignore),
    suspend: () => void rpc.suspend(session).catch(ignore),
  };
}

export const loopRuntime: Runtime = {
  capabilities: { compacts: true },

  require(profiles, profile, model) {
    const models = profiles.endpoints(profile, model);
    return { models, account: hash('sha256', `${models[0]?.baseUrl} ${models[0]?.apiKey}`) };
  },

  start(setup, steps) {
    const { conversation, owner } = setup;
    const history = readMessages(conversation).map(asHeard);
    return startInWorker(setup, steps, { history, compacts: owner.compacts });
  },
};

/** What the loop may ask. A worker's channel is its authority: it reaches only the sessions that run in it. */
export function loopFunctions(scope: string): LoopHostFunctions {
  function stepsOf(session: string): RunSteps {
    const steps = live.get(`${scope}/${session}`);
    if (!steps) throw new Error(`This worker has no live run of session ${session}.`);
    return steps;
  }
  return {
    awaitPrefix: (session) => stepsOf(session).awaitPrefix(),
    nextStep: (session) => stepsOf(session).nextStep(),
    reserve: (session, model, size) => stepsOf(session).reserve(model, size),
    meter: (session, outputTokens) => stepsOf(session).meter(outputTokens),
    abandon: (session, used) => stepsOf(session).abandon(used),
    progress: (session, progress) => stepsOf(session).progress(progress),
    storeReply: (session, reply) => stepsOf(session).storeReply(reply),
    storeSummary: (session, reply, cut) => stepsOf(session).storeSummary(reply, cut),
    admitCall: (session, ref) => stepsOf(session).admitCall(ref),
    storeResult: (session, ref, result, shell) => stepsOf(session).storeResult(ref, result, shell),
  };
}
