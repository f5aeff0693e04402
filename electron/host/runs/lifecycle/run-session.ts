// A run from its start to its end.
import type { RunsContext } from '#host/runs/context.ts';
import { type Run, runKey, type RunStart, setDoing } from '#host/runs/run.ts';
import { requireRuntime, type RunSetup, type Runtime } from '#host/runs/runtime.ts';
import { interruptCalls } from '#host/state/sessions/calls.ts';
import { readSession, storeValue, updateSession } from '#host/state/sessions/sessions.ts';
import { noteMachine } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';
import type { RunEnd } from '#shared/channel.ts';
import { phraseOf } from '#shared/refusal.ts';
import { prefixNow } from './prefix.ts';
import { noteSituation } from './situation.ts';
import { stepsOf } from './steps.ts';

function prepareRun(host: RunsContext, start: RunStart): [Runtime, RunSetup] {
  const { conversation, owner, worker } = start;
  const { profile, session } = conversation;
  interruptCalls(conversation);
  for (const hook of host.features.runHooks) hook.starting?.(host, start);
  const { runtime, models } = requireRuntime(host, profile, readSession(conversation).model);
  if (models[0]) host.workers.expect(models[0]);
  const scope = `${worker.scope}/${session}`;
  const backend = backendSpec(host.profiles, owner.target, { env: owner.env, scope });
  const prefix = conversation.db.transaction(() => {
    noteMachine(conversation, owner.target);
    if (owner.target.sandboxFailed) storeValue(conversation, 'unsandboxed', true);
    updateSession(conversation, { state: 'running', error: null });
    noteSituation(host, start);
    return prefixNow(host, start);
  });
  return [runtime, { ...start, models, backend, prefix }];
}

function startRun(host: RunsContext, runtime: Runtime, setup: RunSetup): Run {
  const { backend: _backend, prefix, ...given } = setup;
  const { profile, session } = setup.conversation;
  const task = setup.owner.claim?.task ?? null;
  const closed = new AbortController();
  const steps = stepsOf(host, () => run);
  const started = runtime.start(setup, steps);
  const run: Run = {
    ...given,
    runtime: started,
    ended: started.ended.catch((error: unknown) => run.close({ kind: 'crashed', reason: phraseOf(error) })),
    signal: closed.signal,
    get closing() {
      return (closed.signal.reason as RunEnd | undefined) ?? null;
    },
    close(end) {
      closed.abort(end);
      return closed.signal.reason as RunEnd;
    },
    tools: new Set(prefix?.tools.map(({ name }) => name)),
    activity: {
      profile,
      session,
      task,
      since: Date.now(),
      doingSince: Date.now(),
      doing: { kind: 'thinking' },
    },
    draft: null,
    output: null,
    modelCalls: 0,
  };
  return run;
}

/** Goes on with a session from wherever it stopped, and resolves to how that ended. It never rejects. */
export async function runSession(host: RunsContext, start: RunStart): Promise<RunEnd> {
  const { conversation } = start;
  let run: Run;
  try {
    run = startRun(host, ...prepareRun(host, start));
  } catch (error) {
    return { kind: 'failed', reason: phraseOf(error) };
  }
  host.runs.set(runKey(conversation), run);
  setDoing(host, run, run.activity.doing);

  const reported = await run.ended;
  const decided = run.close(reported);
  // A runtime whose model call was dropped knows that it was halted, and only the host knows why.
  const end = reported.kind === 'halted' ? decided : reported;
  const { runHooks } = host.features;
  for (const hook of runHooks) await hook.ending?.(host, run, end).catch(host.fault);
  host.runs.delete(runKey(conversation));
  const { profile, session } = conversation;
  host.emit({ type: 'activity.changed', profile, session, activity: null });
  for (const hook of runHooks) await hook.ended?.(host, run).catch(host.fault);
  return conversation.mask(end);
}
