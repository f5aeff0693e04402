// Model gates that catch a run which goes round in circles, or on and on.
import { parkOn } from '#host/runs/ask.ts';
import type { RunsContext } from '#host/runs/context.ts';
import type { Run } from '#host/runs/run.ts';
import { parseCall } from '#host/runs/tools/parse-call.ts';
import { type FinishedCall, latestCalls } from '#host/state/sessions/calls.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import type { RunEnd } from '#shared/channel.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import { USUAL_MAX_TURNS } from '#shared/settings.ts';
import { clipped } from '#shared/text.ts';
import { toolDeclarations } from '#shared/tools/index.ts';

const WARN_AT = 3;
const STOP_AT = 5;
/** The most calls that one turn of a circle may have. */
const LONGEST_CIRCLE = 4;
const EVIDENCE_LENGTH = 300;

const WARNING =
  'You have now repeated the same calls several times and got the same results. Doing so again will change nothing, and will stop your run. Try another way, or say what you need.';

/** The runs that have been told that they are going round in circles, and have not stopped since. */
const warned = new WeakSet<Run>();

function onlyWaits(call: FinishedCall): boolean {
  const declared = toolDeclarations.get(call.name);
  const parsed = declared?.onlyWaits && parseCall(call);
  return Boolean(parsed && 'args' in parsed && declared.onlyWaits?.(parsed.args));
}

/** This run's latest calls, newest first. */
const latestSteps = ({ conversation, activity }: Run): FinishedCall[] =>
  latestCalls(conversation, activity.since, STOP_AT * LONGEST_CIRCLE).filter((call) => !onlyWaits(call));

const isSame = (a: FinishedCall, b?: FinishedCall): boolean =>
  a.name === b?.name && a.arguments === b.arguments && a.result === b.result;

/** The stretch of calls that has come round most often, one time straight after another. */
function circleIn(steps: FinishedCall[]): { calls: FinishedCall[]; times: number } {
  let best = { calls: [] as FinishedCall[], times: 0 };
  for (let length = 1; length <= LONGEST_CIRCLE; length += 1) {
    const broken = steps.findIndex((step, index) => !isSame(step, steps[index % length]));
    const times = Math.floor((broken < 0 ? steps.length : broken) / length);
    if (times > best.times) best = { calls: steps.slice(0, length).reverse(), times };
  }
  return best;
}

/** A task waits for the person, since another try would go the same way. Any other run just ends. */
const giveUp = ({ board }: RunsContext, run: Run, phrase: Phrase): RunEnd =>
  run.owner.claim
    ? parkOn(board, run, { kind: 'failure', message: phrase.en, detail: { phrase } })
    : { kind: 'failed', reason: phrase };

export function breakLoops(host: RunsContext, run: Run): RunEnd | undefined {
  const { calls, times } = circleIn(latestSteps(run));
  const isCircling = times >= WARN_AT;
  const wasWarned = warned.has(run);
  if (isCircling) warned.add(run);
  else warned.delete(run);
  if (isCircling && !wasWarned) enqueue(run.conversation, { text: WARNING, origin: 'runtime' });
  if (!wasWarned || times < STOP_AT) return undefined;
  const evidence = calls
    .map(({ name, subject, result }) => `${name} ${subject} → ${clipped(result, EVIDENCE_LENGTH).trim()}`)
    .join('\n');
  return giveUp(host, run, {
    en: `The agent was stopped in a loop. It repeated this ${times} times with the same result:\n${evidence}`,
    zh: `智能体陷入循环，已被停止。它把以下操作重复了 ${times} 次，结果都一样：\n${evidence}`,
  });
}

export function limitSteps(host: RunsContext, run: Run): RunEnd | undefined {
  const setBy = (profile: string): number | undefined => host.profiles.settings(profile).agent.max_turns;
  const limit = setBy(run.conversation.profile) ?? setBy(DEFAULT_PROFILE) ?? USUAL_MAX_TURNS;
  if (run.modelCalls < limit) return undefined;
  return giveUp(host, run, {
    en: `The agent was stopped after ${limit} steps without finishing. Let it go on if it is on the right track.`,
    zh: `智能体执行了 ${limit} 步仍未完成，已被停止。如果方向没错，可以让它继续。`,
  });
}
