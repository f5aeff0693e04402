// Before each model call, its run reserves the most that the call may cost, under every cap that covers it.
import { createWaiters } from '#host/base/utils/waiters.ts';
import type { RunHook, RunsContext } from '#host/runs/context.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import { readQueue } from '#host/state/sessions/queue.ts';
import { capKey } from '#host/state/usage/caps.ts';
import { historyOfModel, recordCall } from '#host/state/usage/ledger.ts';
import type { Cap, Unit } from '#shared/budget.ts';
import type { Allowance, CallSize, RunEnd } from '#shared/channel.ts';
import type { Reply } from '#shared/session.ts';
import { capsOver, parkAtCap } from './caps.ts';
import { type Rates, ratesOf } from './forecast.ts';
import { priced } from './prices.ts';

/** Reserved for a reply when `model.max_tokens` sets no length. */
const LONG_REPLY = 32_000;
/** A call with less room than this could say nothing of use. */
const SHORT_REPLY = 256;
/** On the safe side for English, and about right for Chinese. */
const BYTES_PER_TOKEN = 3;

export interface Reservation {
  /** The keys of the caps that it counts against. */
  caps: Set<string>;
  amounts: Record<Unit, number>;
  /** Set when the reply must be kept shorter than usual, to fit. */
  maxTokens?: number;
}

/** A run has none between its calls, or under no cap. */
const reservations = new WeakMap<Run, Reservation>();

/** The runs that wait for other runs' calls to settle. */
const waiters = createWaiters<Run>();

export const awaitsBudget = (run: Run): boolean => waiters.has(run);

export const replyLimitOf = (run: Run): number | undefined => reservations.get(run)?.maxTokens;

const spenderOf = (run: Run): { profile: string; task: string | null } => ({
  profile: run.conversation.profile,
  task: rootOf(run).owner.claim?.task ?? null,
});

function capsOnRun(host: RunsContext, run: Run): Cap[] {
  const { profile, task } = spenderOf(run);
  return capsOver(host, [profile], task);
}

/** Those of the dearest model that might answer. */
async function dearestRates(host: RunsContext, { models }: Run): Promise<Rates> {
  const known = await Promise.all(models.map((model) => ratesOf(host.db, model)));
  const most = (side: keyof Rates): number => Math.max(0, ...known.map((rates) => rates?.[side] ?? 0));
  return { input: most('input'), output: most('output') };
}

/** Reserves the call, or says to wait for the calls in flight, or gives the cap that has no room for it. */
function tryToReserve(
  host: RunsContext,
  run: Run,
  caps: Cap[],
  rates: Rates,
  leastOutput: number,
): Cap | 'wait' | undefined {
  const [model] = run.models;
  if (!model) return undefined;
  const past = historyOfModel(host.db, model);
  const queued = readQueue(run.conversation).reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const input = Math.max(run.contextTokens + queued / BYTES_PER_TOKEN, past.leastInput);
  const wanted = model.maxTokens ?? LONG_REPLY;
  const needed = Math.min(wanted, Math.max(leastOutput, past.usualOutput));

  let output = wanted;
  let crowded = false;
  for (const cap of caps) {
    const rivals = [...host.runs.values()]
      .map((other) => reservations.get(other))
      .flatMap((held) => (held?.caps.has(capKey(cap)) ? [held.amounts[cap.unit]] : []));
    const left = cap.limit - cap.spent - rivals.reduce((sum, amount) => sum + amount, 0);
    const rate = cap.unit === 'cost' ? rates : { input: 1, output: 1 };
    const room = left > 0 ? (left - input * rate.input) / rate.output : 0;
    if (rivals.length === 0 && room < needed) return cap;
    // Only a first answer tells whether the provider has a price of its own for this model.
    const blind = rate.output === 0 && past.calls === 0;
    crowded ||= rivals.length > 0 && (room < wanted || blind);
    output = Math.min(output, Math.floor(room));
  }
  if (crowded) return 'wait';
  reservations.set(run, {
    caps: new Set(caps.map(capKey)),
    amounts: { tokens: input + output, cost: input * rates.input + output * rates.output },
    maxTokens: output < wanted ? output : undefined,
  });
  return undefined;
}

/** A model gate. A run gives up only when no call is in flight that might leave some of its reservation unspent. */
export async function reserveCall(
  host: RunsContext,
  run: Run,
  leastOutput = SHORT_REPLY,
): Promise<RunEnd | undefined> {
  for (let caps = capsOnRun(host, run); caps.length > 0; caps = capsOnRun(host, run)) {
    let rates: Rates = { input: 0, output: 0 };
    if (caps.some(({ unit }) => unit === 'cost')) {
      rates = await dearestRates(host, run);
      // Other calls have settled while the prices loaded.
      caps = capsOnRun(host, run);
    }
    if (run.closing) break;
    const obstacle = tryToReserve(host, run, caps, rates, leastOutput);
    if (obstacle === undefined) break;
    if (obstacle !== 'wait') return parkAtCap(host, run, obstacle);
    reservations.delete(run);
    await waiters.wait(run, run.signal);
  }
  return undefined;
}

/** Gives up what the run holds, and reserves this call in its place. */
export async function reserveAgain(
  host: RunsContext,
  run: Run,
  { input, leastOutput }: CallSize,
): Promise<Allowance> {
  releaseReservation(host, run);
  run.contextTokens = input;
  const end = !run.closing && (await reserveCall(host, run, leastOutput));
  if (end) run.close(end);
  return run.closing ? { end: run.closing } : { maxTokens: replyLimitOf(run) };
}

/** Estimates usage from a reply's length, for a server that reports none and for a reply that broke off. */
function estimated({ contextTokens }: Run, reply: Reply): Reply {
  const said = [reply.text, reply.reasoning, ...reply.calls.map((call) => call.arguments)].join('');
  const outputTokens = Math.ceil(Buffer.byteLength(said) / BYTES_PER_TOKEN);
  const inputTokens = Math.ceil(contextTokens);
  return { ...reply, usage: { inputTokens, outputTokens, cachedTokens: 0, cost: null, contextWindow: null } };
}

/** Prices a reply, and enters it in the ledger. */
export async function charge(host: RunsContext, run: Run, reply: Reply): Promise<Reply> {
  const settled = await priced(reply, run.models);
  const counted = reply.usage?.inputTokens ? settled : await priced(estimated(run, reply), run.models);
  recordCall(host.db, spenderOf(run), counted);
  host.emit({ type: 'usage.changed' });
  return settled;
}

/** For a call that will bring no reply. Its provider bills what it had begun to say. */
export async function chargeDraft(host: RunsContext, run: Run): Promise<void> {
  const [first] = run.models;
  if (!run.draft || !first) return;
  const { provider, model } = first;
  await charge(host, run, { ...run.draft, calls: [], provider, model, usage: null }).catch(host.fault);
}

/** For when a call is in the ledger, or will never be. */
export function releaseReservation(host: RunsContext, run: Run): void {
  reservations.delete(run);
  for (const other of host.runs.values()) waiters.wake(other);
}

export const budgetHook: RunHook = {
  nudged: (_host, run) => waiters.wake(run),
  async ending(host, run) {
    await chargeDraft(host, run);
    releaseReservation(host, run);
  },
};
