// Troupe's own runtime: the loop in `worker/agent/loop.ts`, which takes each of its steps over the worker's channel.
import { hash } from 'node:crypto';
import type { Runtime } from '#host/runs/runtime.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { LoopHostFunctions, RunSteps } from '#shared/channel.ts';

/** Of the sessions that are in a worker now, by the worker's scope and the session's id. */
const live = new Map<string, RunSteps>();

/** A worker that has died rejects every call, and has ended its runs by dying. */
const ignore = (): void => {};

export const loopRuntime: Runtime = {
  capabilities: { compacts: true },

  require(profiles, profile, model) {
    const models = profiles.endpoints(profile, model);
    return { models, account: hash('sha256', `${models[0]?.baseUrl} ${models[0]?.apiKey}`) };
  },

  start({ conversation, owner: { compacts }, worker: { rpc, scope }, models, backend, prefix }, steps) {
    const { session } = conversation;
    const [history, shell] = [readMessages(conversation), readValue(conversation, 'shell')];
    live.set(`${scope}/${session}`, steps);
    return {
      ended: rpc
        .run({ session, models, prefix, history, shell, compacts, backend })
        .finally(() => live.delete(`${scope}/${session}`)),
      stop: () => void rpc.stop(session).catch(ignore),
      suspend: () => void rpc.suspend(session).catch(ignore),
    };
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
