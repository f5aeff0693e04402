// The host's side of the agent loop.
import type { HostFunctions, NextStep } from '#shared/channel.ts';
import type { ModelProgress } from '#shared/model.ts';
import { answerOf } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { mcpSteps } from '../mcp/steps.ts';
import { recordProcesses } from '../processes/processes.ts';
import { withoutSecretExports } from '../secrets/mask.ts';
import { finishCall } from '../sessions/calls.ts';
import { appendReply, appendUser, lastMessage } from '../sessions/messages.ts';
import { flushQueue, readQueue } from '../sessions/queue.ts';
import { storeValue } from '../sessions/sessions.ts';
import { deliverSkill } from '../skills/deliver.ts';
import { deliverReports } from '../subagents/report.ts';
import { startChildren } from '../subagents/supervise.ts';
import { awaitChildren } from '../subagents/wait.ts';
import { admitCall } from '../tools/admit.ts';
import { subjectOf } from '../tools/parse-call.ts';
import { charge, chargeDraft, heldBy, releaseReservation, reserveAgain } from '../usage/reserve.ts';
import { webSteps } from '../web/steps.ts';
import { awaitPrefix } from './first-run.ts';
import { modelGates } from './gates.ts';
import { type Run, setDoing } from './run.ts';

function isAtRest({ conversation }: Run): boolean {
  const last = lastMessage(conversation);
  return last?.role === 'assistant' && last.calls.length === 0 && readQueue(conversation).length === 0;
}

/** Whether the model has something to answer, once it has been told all that is new. */
function catchUp(host: Host, run: Run): boolean {
  run.owner.catchUp?.();
  startChildren(host, run);
  deliverReports(run.conversation);
  return !isAtRest(run);
}

async function nextStep(host: Host, run: Run, contextTokens: number): Promise<NextStep> {
  run.contextTokens = contextTokens;
  await awaitChildren(host, run, () => catchUp(host, run));
  if (!run.closing && isAtRest(run)) run.closing = run.owner.atRest() ?? null;
  for (const gate of modelGates) run.closing ??= (await gate(host, run)) ?? run.closing;
  if (run.closing) return { end: run.closing };

  run.modelCalls += 1;
  setDoing(host, run, { kind: 'thinking' });
  return { messages: flushQueue(run.conversation), maxTokens: heldBy(run)?.maxTokens };
}

function showProgress(host: Host, run: Run, progress: ModelProgress): void {
  if (progress.kind === 'retry') {
    void chargeDraft(host, run);
    run.draft = null;
    setDoing(host, run, { kind: 'retry', reason: progress.reason, until: Date.now() + progress.waitMs });
  } else {
    run.draft ??= { text: '', reasoning: '' };
    run.draft[progress.kind] += progress.delta;
    if (run.activity.doing.kind === 'retry') setDoing(host, run, { kind: 'thinking' });
  }
  const { profile, session } = run.conversation;
  host.emit({ type: 'message.progress', profile, session, progress });
}

/** What the worker with this scope may ask. Its authority is its channel: it reaches only its own live runs. */
export function stepsFor(host: Host, scope: string): HostFunctions {
  function runOf(session: string): Run {
    const run = host.runs
      .values()
      .find((it) => it.worker.scope === scope && it.conversation.session === session);
    if (!run) throw new Error(`This worker has no live run of session ${session}.`);
    return run;
  }
  const profileOf = (session: string): string => runOf(session).conversation.profile;

  return {
    ...webSteps(host, profileOf),
    ...mcpSteps(host, profileOf),
    awaitPrefix: (session) => awaitPrefix(host, () => runOf(session)),
    beforeModel: (session, contextTokens) => nextStep(host, runOf(session), contextTokens),
    reserve: (session, size) => reserveAgain(host, runOf(session), size),
    progress: (session, progress) => showProgress(host, runOf(session), progress),
    processes: (session, running) => recordProcesses(host, scope, session, running),
    async storeReply(session, reply) {
      const run = runOf(session);
      const settled = await charge(host, run, reply);
      releaseReservation(host, run);
      run.draft = null;
      return appendReply(run.conversation, run.conversation.mask(settled), subjectOf);
    },
    async storeSummary(session, reply, cut) {
      const run = runOf(session);
      const { text, provider, model, usage } = await charge(host, run, reply);
      return appendUser(run.conversation, {
        text,
        origin: 'runtime',
        compaction: { ...cut, provider, model, usage },
      });
    },
    fetchSkill: (session, request) =>
      answerOf(() => deliverSkill(host.profiles, runOf(session).conversation.profile, request)),
    beforeTool: (session, ref) => admitCall(host, runOf(session), ref),
    async afterTool(session, ref, result, shell) {
      const { conversation } = runOf(session);
      return conversation.db.transaction(() => {
        if (shell) storeValue(conversation, 'shell', withoutSecretExports(host.profiles, shell));
        return finishCall(conversation, ref, result);
      });
    },
  };
}
