// What one turn has used. An agent gives its tokens when the turn ends, and a task is mostly one turn. So that a cap
// need not wait for the end, they are estimated until then: from the size of its context after each model call, or
// where it does not give that, from the text that Troupe has seen.
import type * as acp from '@agentclientprotocol/sdk/unstable';
import type { Usage } from '#shared/model.ts';

const BYTES_PER_TOKEN = 4;
/** An agent summarises its history before it outgrows a window of about this size. */
const USUAL_WINDOW = 200_000;

export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** What the meters of a session's turns keep up to date. */
export interface Totals {
  /** The last that the agent gave for the whole session. */
  cost: number;
  /** The estimated size of its context. */
  tokens: number;
}

export interface Meter {
  hear(update: acp.UsageUpdate): void;
  /** The model has written this, or has begun a call. */
  wrote(text: string): void;
  /** A call has ended, so what comes next is another model call's. */
  step(input: unknown, output: string): void;
  /** Whether the agent has yet to give a size in this turn. */
  isGuessing(): boolean;
  /** `reported` replaces the estimate. Nothing while there is nothing to go by. */
  read(reported?: acp.Usage | null): Usage | undefined;
}

type Tokens = Pick<Usage, 'inputTokens' | 'cachedTokens' | 'cacheWriteTokens' | 'outputTokens'>;

interface ModelCall {
  size: number;
  output: number;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** What the call before has sent is taken to be cached. */
const estimate = (calls: ModelCall[]): Tokens => ({
  inputTokens: sum(calls.map(({ size }) => size)),
  cachedTokens: sum(calls.map(({ size }, at) => Math.min(size, calls[at - 1]?.size ?? 0))),
  outputTokens: sum(calls.map(({ output }) => output)),
});

function tokensOf(reported: acp.Usage): Tokens {
  const [cachedTokens, cacheWriteTokens] = [reported.cachedReadTokens ?? 0, reported.cachedWriteTokens ?? 0];
  // The total shows whether its input has the cached tokens in it already, as Gemini's has.
  const isIncluded = reported.totalTokens === reported.inputTokens + reported.outputTokens;
  const inputTokens =
    reported.inputTokens +
    (isIncluded && cachedTokens <= reported.inputTokens ? 0 : cachedTokens + cacheWriteTokens);
  const outputTokens = Math.max(reported.outputTokens, reported.totalTokens - inputTokens);
  return { inputTokens, cachedTokens, cacheWriteTokens, outputTokens };
}

/** The last call's true size shows by how much the guesses before it were out. */
function withEarlierCalls(last: Tokens, guesses: ModelCall[]): Tokens {
  const error = last.inputTokens - (guesses.at(-1)?.size ?? 0);
  const earlier = estimate(guesses.slice(0, -1).map((it) => ({ ...it, size: Math.max(0, it.size + error) })));
  return {
    ...last,
    inputTokens: last.inputTokens + earlier.inputTokens,
    cachedTokens: last.cachedTokens + earlier.cachedTokens,
    outputTokens: last.outputTokens + earlier.outputTokens,
  };
}

/** With `reportsLastCall`, the tokens that the agent gives for a turn are only those of its last model call. */
export function openMeter(session: Totals, reportsLastCall = false): Meter {
  const [given, guesses]: [ModelCall[], ModelCall[]] = [[], []];
  const isDue = { size: true, guess: true };
  let contextWindow: number | null = null;
  let cost: number | null = null;

  function addOutput(text: string): void {
    const guess = guesses.at(-1);
    if (guess) guess.output += tokensIn(text);
    session.tokens += tokensIn(text);
  }

  function tokensSoFar(reported?: acp.Usage | null): Tokens {
    if (!reported?.totalTokens) return estimate(given.length === 0 || reportsLastCall ? guesses : given);
    return reportsLastCall ? withEarlierCalls(tokensOf(reported), guesses) : tokensOf(reported);
  }

  return {
    hear({ used, size, cost: total }) {
      if (used > 0) {
        given[isDue.size ? given.length : given.length - 1] = { size: used, output: 0 };
        isDue.size = false;
        session.tokens = used;
      }
      contextWindow = size || contextWindow;
      if (total?.currency !== 'USD' || total.amount === 0) return;
      // A total that has fallen, as after a kill, says nothing of this turn.
      if (total.amount > session.cost) cost = (cost ?? 0) + total.amount - session.cost;
      session.cost = total.amount;
    },
    wrote(text) {
      if (isDue.guess) guesses.push({ size: Math.min(session.tokens, USUAL_WINDOW), output: 0 });
      isDue.guess = false;
      addOutput(text);
    },
    step(input, output) {
      addOutput(JSON.stringify(input));
      session.tokens += tokensIn(output);
      Object.assign(isDue, { size: true, guess: true });
    },
    isGuessing: () => given.length === 0,
    read(reported) {
      const tokens = tokensSoFar(reported);
      if (tokens.inputTokens + tokens.outputTokens === 0 && cost === null) return undefined;
      return { ...tokens, cost, contextWindow, contextTokens: given.at(-1)?.size ?? 0 };
    },
  };
}
