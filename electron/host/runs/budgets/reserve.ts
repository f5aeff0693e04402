// Each request to a model reserves what it may cost under every cap that covers it, and is charged however it ends.
import { createWaiters } from '#host/base/utils/waiters.ts';
import type { RunHook, RunsContext } from '#host/runs/context.ts';
import { rootOf, type Run, runKindOf, waitingOn } from '#host/runs/run.ts';
import { capKey } from '#host/state/usage/caps.ts';
import { historyOfModel, noteSpending, recordCall, type Spender } from '#host/state/usage/ledger.ts';
import { deleteOpenCall, insertOpenCall, updateOpenCall } from '#host/state/usage/open-calls.ts';
import type { Cap, Unit } from '#shared/budget.ts';
import type { CallSize, Grant, RunEnd } from '#shared/channel.ts';
import type { ModelEndpoint, Usage } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import { capsOver, parkAtCap } from './caps.ts';
import { knownRates, pastRates, type Rates } from './forecast.ts';
import { loadPriceList, priced } from './prices.ts';

/** Reserved for a reply when `model.max_tokens` sets no length, and again each time that the reply outgrows it. */
const LONG_REPLY = 32_000;
/** Over Responses a model reasons unseen for up to this long, so only its provider can cut the reply. */
const LONGEST_UNSEEN_REPLY = 128_000;
/** A call with less room than this could say nothing of use. */
const SHORT_REPLY = 256;
/** How much of a reply a kill can leave uncounted. */
const METER_STEP = 256;
/** On the safe side for English, and about right for Chinese. */
const BYTES_PER_TOKEN = 3;

/** Only a first answer tells whether a provider has a price of its own. Until then, calls side by side allow for this one. */
const GUESSED_RATES: Rates = { input: 3e-6, output: 15e-6 };
const FREE: Rates = { input: 0, output: 0 };
const ONE_EACH: Rates = { input: 1, output: 1 };

/** What is known of a request before it is sent. */
interface Forecast {
  model: ModelEndpoint;
  /** Null when there is no telling what it costs. */
  rates: Rates | null;
  /** Whether it is sure to be charged in money. */
  hasPrice: boolean;
  /** The input's tokens, on the high side. */
  input: number;
}

interface Reservation extends Forecast {
  /** The keys of the caps that it counts against. */
  caps: Set<string>;
  /** The tokens that are reserved for the reply. */
  output: number;
  /** The rates at which it keeps other calls out of a cap in money. */
  heldAt: Rates;
  /** What it has used so far, by estimate. */
  used: Usage;
  /** Its row in `open_calls`. */
  note: number;
}

/** A run has none between its requests. */
const reservations = new WeakMap<Run, Reservation>();

/** The runs that wait for other runs' calls to settle. */
const waiters = createWaiters<Run>();

export const awaitsBudget = (run: Run): boolean => waiters.has(run);

export const spenderOf = (run: Run): Spender => ({
  profile: run.conversation.profile,
  task: rootOf(run).owner.claim?.task ?? null,
});

const amountOf = (rates: Rates, input: number, output: number): number =>
  input * rates.input + output * rates.output;

const ratesIn = (unit: Unit, dollars: Rates | null): Rates =>
  unit === 'cost' ? (dollars ?? FREE) : ONE_EACH;

function estimate(rates: Rates | null, inputTokens: number, outputTokens: number): Usage {
  const cost = rates && amountOf(rates, inputTokens, outputTokens);
  return { inputTokens, outputTokens, cachedTokens: 0, cost, contextWindow: null };
}

/** The longest reply that an amount pays for. */
function replyWithin(amount: number, rates: Rates, input: number): number {
  const left = amount - input * rates.input;
  return left > 0 ? Math.floor(left / rates.output) : 0;
}

const isChat = ({ owner }: Run): boolean => runKindOf(owner) === 'chat';

/** Somebody is waiting for a chat's answer, so a guess at a price holds it up only behind its agent's other chats. */
const heedsGuessOf = (run: Run, other: Run): boolean =>
  !isChat(run) || (isChat(other) && other.conversation.profile === run.conversation.profile);

/** Each cap over a request, with what it has left beside the other runs' requests. */
function capsOn(
  host: RunsContext,
  run: Run,
  { hasPrice }: Forecast,
): { cap: Cap; left: number; isShared: boolean; heedsGuess: boolean }[] {
  const { profile, task } = spenderOf(run);
  const others = [...host.runs.values()].flatMap((other) => {
    const call = other !== run && reservations.get(other);
    return call ? { ...call, isHeeded: heedsGuessOf(run, other) } : [];
  });
  return capsOver(host, [profile], task)
    .filter(({ unpriced }) => !(unpriced && hasPrice))
    .map((cap) => {
      const under = others.filter(({ caps }) => caps.has(capKey(cap)));
      const held = under.reduce(
        (sum, it) =>
          sum + amountOf(ratesIn(cap.unit, it.isHeeded ? it.heldAt : it.rates), it.input, it.output),
        0,
      );
      const heedsGuess = under.some(({ isHeeded }) => isHeeded);
      return { cap, left: cap.limit - cap.spent - held, isShared: held > 0, heedsGuess };
    });
}

/** Reserves the request, or says to wait for those in flight, or gives the cap that has no room for it. */
function tryToReserve(
  host: RunsContext,
  run: Run,
  model: ModelEndpoint,
  known: Rates | null,
  size: CallSize,
): Grant | Cap | 'wait' {
  const past = historyOfModel(host.db, model);
  const rates = known ?? pastRates(past);
  const heldAt = rates ?? (past.calls === 0 ? GUESSED_RATES : FREE);
  const input = Math.max(size.input, past.leastInput);
  const forecast = { model, rates, hasPrice: known !== null, input };
  const wanted = model.maxTokens ?? LONG_REPLY;
  const needed = Math.min(wanted, Math.max(size.leastOutput ?? SHORT_REPLY, past.usualOutput));

  const caps = capsOn(host, run, forecast);
  let room = Infinity;
  let isCrowded = false;
  for (const { cap, left, isShared, heedsGuess } of caps) {
    const fits = replyWithin(left, ratesIn(cap.unit, rates), input);
    if (!isShared && fits < needed) return cap;
    isCrowded ||=
      isShared && replyWithin(left, ratesIn(cap.unit, heedsGuess ? heldAt : rates), input) < wanted;
    room = Math.min(room, fits);
  }
  if (isCrowded) return 'wait';

  const output = Math.min(wanted, room);
  const used = estimate(rates, Math.ceil(size.input), 0);
  const note = insertOpenCall(host.db, spenderOf(run), model, used);
  reservations.set(run, {
    ...forecast,
    caps: new Set(caps.map(({ cap }) => capKey(cap))),
    output,
    heldAt,
    used,
    note,
  });
  const longest = model.maxTokens ?? (model.apiMode === 'responses' ? LONGEST_UNSEEN_REPLY : LONG_REPLY);
  return { maxTokens: room < longest ? room : undefined, meterAt: Math.min(METER_STEP, output) };
}

const BEHIND_OTHERS = {
  en: 'Near a budget cap: waiting for other model calls to end',
  zh: '接近预算上限：等待其他模型调用结束',
};

/** A run gives up only when no request is in flight that might leave some of its reservation unspent. */
export async function reserveCall(
  host: RunsContext,
  run: Run,
  position: number,
  size: CallSize,
): Promise<{ end: RunEnd } | Grant> {
  const model = run.models[position];
  if (!model) throw new Error(`The run has no model at position ${position}.`);
  const known = await knownRates(model);
  const attempt = (): Grant | { end: RunEnd } | 'wait' => {
    if (run.closing) return { end: run.closing };
    const outcome = tryToReserve(host, run, model, known, size);
    return outcome === 'wait' || 'meterAt' in outcome
      ? outcome
      : { end: run.close(parkAtCap(host, run, outcome)) };
  };
  const first = attempt();
  if (first !== 'wait') return first;
  return waitingOn(host, run, BEHIND_OTHERS, async () => {
    for (;;) {
      await waiters.wait(run, run.signal);
      const outcome = attempt();
      if (outcome !== 'wait') return outcome;
    }
  });
}

/** Notes how long a reply has grown, and reserves more for it if it needs that and the caps have it. */
export function meterCall(host: RunsContext, run: Run, outputTokens: number): number | null {
  const call = reservations.get(run);
  if (!call) return null;
  call.used = estimate(call.rates, call.used.inputTokens, outputTokens);
  updateOpenCall(host.db, call.note, call.used);
  if (outputTokens > call.output) {
    const rooms = capsOn(host, run, call).map(({ cap, left }) =>
      replyWithin(left, ratesIn(cap.unit, call.rates), call.input),
    );
    const output = Math.min(outputTokens + LONG_REPLY, ...rooms);
    call.output = Math.max(output, outputTokens);
    if (output <= outputTokens) return null;
  }
  return Math.min(outputTokens + METER_STEP, call.output);
}

/** Enters a request in the ledger, unless it used nothing, and frees what the run had reserved for it. */
function settle(
  host: RunsContext,
  run: Run,
  { provider, model }: Pick<Reply, 'provider' | 'model'>,
  usage: Usage | null,
): void {
  const call = reservations.get(run);
  try {
    host.db.transaction(() => {
      if (call) deleteOpenCall(host.db, call.note);
      recordCall(host.db, spenderOf(run), { provider, model, usage });
    });
  } finally {
    reservations.delete(run);
    for (const other of host.runs.values()) waiters.wake(other);
  }
  if (usage) host.emit({ type: 'usage.changed' });
}

/** Prices counts that came with no cost. Where only the provider knows its price, its past charges stand in. */
async function pricedByForecast({ model, rates }: Forecast, used: Usage): Promise<Usage> {
  const usage = await priced(used, model);
  return { ...usage, cost: usage.cost ?? estimate(rates, used.inputTokens, used.outputTokens).cost };
}

/** Prices a reply, and enters it in the ledger; by its length if the server reported no usage. */
export async function charge(host: RunsContext, run: Run, reply: Reply): Promise<Reply> {
  const call = reservations.get(run);
  const usage = reply.usage && (await priced(reply.usage, call?.model ?? reply));
  if (usage?.inputTokens || !call) {
    settle(host, run, reply, usage);
  } else {
    const said = [reply.text, reply.reasoning, ...reply.calls.map((it) => it.arguments)].join('');
    const outputTokens = Math.ceil(Buffer.byteLength(said) / BYTES_PER_TOKEN);
    settle(
      host,
      run,
      reply,
      await pricedByForecast(call, estimate(null, call.used.inputTokens, outputTokens)),
    );
  }
  return { ...reply, usage };
}

/** For a request that brings no reply. It is charged to the model that it was sent to. */
export async function abandonCall(host: RunsContext, run: Run, used: Usage | null): Promise<void> {
  const call = reservations.get(run);
  if (!call) return;
  const usage = used && (await pricedByForecast(call, used));
  // A worker that dies now ends its run, which settles the request too.
  if (reservations.get(run) !== call) return;
  settle(host, run, call.model, usage);
  if (usage) noteSpending(run.conversation, [usage]);
}

export const budgetHook: RunHook = {
  // The list loads while the worker gets ready, so that the first request does not wait for it.
  starting: (host) => void loadPriceList().catch(host.fault),
  nudged: (_host, run) => waiters.wake(run),
  async ending(host, run) {
    const call = reservations.get(run);
    if (call) await abandonCall(host, run, { ...call.used, cost: null });
  },
};
