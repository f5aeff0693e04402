import type { RunEnd, RunSpec } from '#shared/channel.ts';
import { phraseOf } from '#shared/refusal.ts';
import { arriveAt, siteOf } from '../backends/places.ts';
import { backendSpec, type Site } from '../backends/spec.ts';
import type { Host } from '../host.ts';
import { recordRun } from '../memory/external.ts';
import { tellOfLostProcesses } from '../processes/processes.ts';
import { interruptCalls } from '../sessions/calls.ts';
import type { Conversation } from '../sessions/histories.ts';
import { readMessages } from '../sessions/messages.ts';
import { readSession, readValue, updateSession } from '../sessions/sessions.ts';
import { concludeOrphans } from '../subagents/conclude.ts';
import { settleChildren } from '../subagents/stop.ts';
import { chargeDraft, releaseReservation } from '../usage/reserve.ts';
import type { Worker } from '../workers/worker.ts';
import { prefixNow } from './first-run.ts';
import { type Run, runKey, type RunOwner, setDoing } from './run.ts';

/** Settings and secrets are read afresh for every run. */
function specOf(
  host: Host,
  conversation: Conversation,
  owner: RunOwner,
  worker: Worker,
  site: Site,
): RunSpec {
  const { profile, session } = conversation;
  const { profiles } = host;
  return {
    session,
    models: profiles.endpoints(profile, readSession(conversation).model),
    prefix: prefixNow(host, conversation, owner, site),
    history: readMessages(conversation),
    shell: readValue(conversation, 'shell'),
    compacts: owner.compacts,
    backend: backendSpec(profiles, profile, { ...site, env: owner.env, scope: `${worker.scope}/${session}` }),
  };
}

/** Goes on with a session from wherever it stopped, and resolves to how that ended. It never rejects. */
export async function runSession(
  host: Host,
  conversation: Conversation,
  owner: RunOwner,
  worker: Worker,
): Promise<RunEnd> {
  let spec: RunSpec;
  let site: Site;
  try {
    interruptCalls(conversation);
    if (!owner.parent) concludeOrphans(host, conversation);
    tellOfLostProcesses(host, conversation, worker);
    site = siteOf(host.profiles, conversation, owner);
    arriveAt(conversation, site);
    spec = conversation.db.transaction(() => {
      updateSession(conversation, { state: 'running', error: null });
      return specOf(host, conversation, owner, worker, site);
    });
  } catch (error) {
    return { kind: 'failed', reason: phraseOf(error) };
  }

  const { profile, session } = conversation;
  const run: Run = {
    conversation,
    owner,
    worker,
    site,
    models: spec.models,
    tools: new Set(spec.prefix?.tools.map(({ name }) => name)),
    activity: {
      profile,
      session,
      task: owner.card?.task ?? null,
      since: Date.now(),
      doing: { kind: 'thinking' },
    },
    draft: null,
    modelCalls: 0,
    contextTokens: 0,
    reservation: null,
    warnedOfLoop: false,
    closing: null,
    children: new Map(),
    parked: new Set(),
    ended: worker.rpc
      .run(spec)
      .catch((error: unknown): RunEnd => run.closing ?? { kind: 'crashed', reason: phraseOf(error) }),
  };
  host.runs.set(runKey(conversation), run);
  setDoing(host, run, run.activity.doing);

  const reported = await run.ended;
  await chargeDraft(host, run);
  releaseReservation(host, run);
  // A worker whose model call was dropped knows that it was halted, and only the host knows why.
  const end = reported.kind === 'halted' ? (run.closing ?? reported) : reported;
  await settleChildren(host, run, end).catch(host.fault);
  host.runs.delete(runKey(conversation));
  host.emit({ type: 'activity.changed', profile, session, activity: null });
  await recordRun(host, run);
  return conversation.mask(end);
}
