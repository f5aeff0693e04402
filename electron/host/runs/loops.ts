// Model gates that catch a run which goes round in circles, or on and on.
import type { RunEnd } from '#shared/channel.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import { USUAL_MAX_TURNS } from '#shared/settings.ts';
import { clipped } from '#shared/text.ts';
import type { Host } from '../host.ts';
import { parkOn } from '../inbox/ask.ts';
import { enqueue } from '../sessions/queue.ts';
import type { Run } from './run.ts';

const WARN_AT = 3;
const STOP_AT = 5;
/** The most calls that one turn of a circle may have. */
const LONGEST_CIRCLE = 4;
const EVIDENCE_LENGTH = 300;

const WARNING =
  'You have now repeated the same calls several times and got the same results. Doing so again will change nothing, and will stop your run. Try another way, or say what you need.';

interface Step {
  name: string;
  args: string;
  subject: string;
  result: string;
}

/** This run's latest calls, newest first. Waiting for a background process again and again is no loop. */
const latestSteps = ({ conversation: { db, session }, activity }: Run): Step[] =>
  db
    .all<Step>(
      `SELECT request ->> 'name' AS name, request ->> 'arguments' AS args, subject, result ->> 'text' AS result
       FROM messages JOIN calls ON message = id WHERE session = ? AND finished_at >= ?
       AND id IN (SELECT id FROM messages WHERE session = ? ORDER BY id DESC LIMIT ${2 * STOP_AT * LONGEST_CIRCLE})
       ORDER BY id DESC, position DESC LIMIT ${STOP_AT * LONGEST_CIRCLE}`,
      session,
      activity.since,
      session,
    )
    .filter(({ name, args }) => name !== 'process' || !args.includes('"wait"'));

const isSame = (a: Step, b?: Step): boolean =>
  a.name === b?.name && a.args === b.args && a.result === b.result;

/** The stretch of calls that has come round most often, one time straight after another. */
function circleIn(steps: Step[]): { calls: Step[]; times: number } {
  let best = { calls: [] as Step[], times: 0 };
  for (let length = 1; length <= LONGEST_CIRCLE; length += 1) {
    const broken = steps.findIndex((step, index) => !isSame(step, steps[index % length]));
    const times = Math.floor((broken < 0 ? steps.length : broken) / length);
    if (times > best.times) best = { calls: steps.slice(0, length).reverse(), times };
  }
  return best;
}

/** A task waits for the person, since another try would go the same way. Any other run just ends. */
const giveUp = ({ board }: Host, run: Run, phrase: Phrase): RunEnd =>
  run.owner.card
    ? parkOn(board, run, { kind: 'failure', message: phrase.en, detail: { phrase } })
    : { kind: 'failed', reason: phrase };

export function breakLoops(host: Host, run: Run): RunEnd | undefined {
  const { calls, times } = circleIn(latestSteps(run));
  const isCircling = times >= WARN_AT;
  const wasWarned = run.warnedOfLoop;
  run.warnedOfLoop = isCircling;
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

export function limitSteps(host: Host, run: Run): RunEnd | undefined {
  const setBy = (profile: string): number | undefined => host.profiles.settings(profile).agent.max_turns;
  const limit = setBy(run.conversation.profile) ?? setBy(DEFAULT_PROFILE) ?? USUAL_MAX_TURNS;
  if (run.modelCalls < limit) return undefined;
  return giveUp(host, run, {
    en: `The agent was stopped after ${limit} steps without finishing. Let it go on if it is on the right track.`,
    zh: `智能体执行了 ${limit} 步仍未完成，已被停止。如果方向没错，可以让它继续。`,
  });
}
