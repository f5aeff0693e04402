// What the host does at each step that a runtime takes.
import { withoutMaskedExports } from '#host/agents/masking/mask.ts';
import { parkStartedCall } from '#host/runs/ask.ts';
import { abandonCall, charge, meterCall, reserveCall } from '#host/runs/budgets/reserve.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { type Run, setDoing } from '#host/runs/run.ts';
import { admitCall } from '#host/runs/tools/admit.ts';
import { subjectOf } from '#host/runs/tools/parse-call.ts';
import { finishCall } from '#host/state/sessions/calls.ts';
import { appendReply, appendUser, lastMessage, readMessagesFrom } from '#host/state/sessions/messages.ts';
import { flushQueue, readQueue } from '#host/state/sessions/queue.ts';
import { storeValue } from '#host/state/sessions/sessions.ts';
import { eventsSoFar } from '#host/workspaces/changes/watcher.ts';
import { syncMirrors, takeNews } from '#host/workspaces/sandbox/mirror/sync.ts';
import type { NextStep, RunSteps } from '#shared/channel.ts';
import type { ModelProgress } from '#shared/model.ts';
import { asHeard } from '#shared/situation.ts';
import { awaitPrefix } from './prefix.ts';
import { noteSituation } from './situation.ts';
import { withStepMask } from './step-mask.ts';

function isAtRest({ conversation }: Run): boolean {
  const last = lastMessage(conversation);
  return last?.role === 'assistant' && last.calls.length === 0 && readQueue(conversation).length === 0;
}

/** Whether the model has something to answer, once it has been told all that is new. */
function catchUp(host: RunsContext, run: Run): boolean {
  run.owner.catchUp?.();
  for (const hook of host.features.runHooks) hook.catchUp?.(host, run);
  return !isAtRest(run);
}

async function decideNextStep(host: RunsContext, run: Run): Promise<NextStep> {
  const { runHooks, modelGates } = host.features;
  if (!run.closing && !catchUp(host, run)) {
    for (const hook of runHooks) await hook.idle?.(host, run, () => catchUp(host, run));
    const end = !run.closing && isAtRest(run) && run.owner.atRest();
    if (end) run.close(end);
  }
  for (const gate of modelGates) {
    const end = !run.closing && (await gate(host, run));
    if (end) run.close(end);
  }
  if (run.closing) return { end: run.closing };

  run.modelCalls += 1;
  setDoing(host, run, { kind: 'thinking' });
  const { conversation } = run;
  return conversation.db.transaction(() => {
    const [first] = flushQueue(conversation);
    if (!first) return { messages: [] };
    noteSituation(host, run);
    return { messages: readMessagesFrom(conversation, first.id, -1).map(asHeard) };
  });
}

function showProgress(host: RunsContext, run: Run, progress: ModelProgress): void {
  if (progress.kind === 'retry') {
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

const OUTPUT_SHOWN = 2000;

/** It is cut after it is masked, so that no secret is cut in two first. */
export function showOutput(host: RunsContext, run: Run, printed: string): void {
  const { profile, session, mask } = run.conversation;
  run.output = mask(printed).slice(-OUTPUT_SHOWN).toWellFormed();
  host.emit({ type: 'call.output', profile, session, output: run.output });
}

/** `run` is a function because a runtime is given its steps before its run exists. */
export const stepsOf = (host: RunsContext, run: () => Run): RunSteps => ({
  awaitPrefix: () => awaitPrefix(host, run()),
  nextStep: () => decideNextStep(host, run()),
  reserve: (model, size) => reserveCall(host, run(), model, size),
  meter: async (outputTokens) => meterCall(host, run(), outputTokens),
  abandon: (used) => abandonCall(host, run(), used),
  progress: (progress) => showProgress(host, run(), progress),
  async storeReply(reply) {
    const settled = await charge(host, run(), reply);
    const conversation = withStepMask(host.profiles, run().conversation);
    run().draft = null;
    const stored = appendReply(conversation, conversation.mask(settled), subjectOf);
    for (const hook of host.features.runHooks) hook.replied?.(host, run());
    return stored;
  },
  async storeSummary(reply, cut) {
    const { text, provider, model, usage } = await charge(host, run(), reply);
    return appendUser(run().conversation, {
      text,
      origin: 'runtime',
      compaction: { ...cut, provider, model, usage },
    });
  },
  admitCall: (ref) => admitCall(host, run(), ref),
  async storeResult(ref, { awaits, ...result }, shell) {
    const { owner } = run();
    run().output = null;
    const parked = awaits && parkStartedCall(host.board, run(), ref);
    if (parked) return parked;
    await syncMirrors(host, owner.target.sandbox).catch(host.fault);
    // The command may have shown a secret that was saved a moment ago.
    await eventsSoFar();
    const conversation = withStepMask(host.profiles, run().conversation);
    const text = [result.text, ...takeNews(host, owner.target.sandbox).map((it) => `[${it}]`)].join('\n');
    return conversation.db.transaction(() => {
      if (shell && !owner.readOnly)
        storeValue(conversation, 'shell', withoutMaskedExports(conversation.mask, shell));
      return finishCall(conversation, ref, { ...result, text });
    });
  },
});
