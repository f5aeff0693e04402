// What one turn has used. An agent gives its tokens when the turn ends, and a task is mostly one turn. Until then they
// are estimated from the size of its context after each model call, so that a cap need not wait for the end.
import type * as acp from '@agentclientprotocol/sdk/unstable';
import type { Usage } from '#shared/model.ts';

export interface Meter {
  hear(update: acp.UsageUpdate): void;
  /** A call has ended, so the next size is another model call's. */
  step(): void;
  /** `reported` replaces the estimate. Nothing while the agent has said nothing. */
  read(reported?: acp.Usage | null): Usage | undefined;
}

/** `session.cost` is the last that the agent gave for the whole session. The meter keeps it up to date. */
export function openMeter(session: { cost: number }): Meter {
  const sizes: number[] = [];
  let isNewCall = true;
  let contextWindow: number | null = null;
  let cost: number | null = null;
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

  return {
    hear({ used, size, cost: total }) {
      if (used > 0) sizes[isNewCall ? sizes.length : sizes.length - 1] = used;
      isNewCall &&= used === 0;
      contextWindow = size || contextWindow;
      if (total?.currency !== 'USD' || total.amount === 0) return;
      // A total that has fallen, as after a kill, says nothing of this turn.
      if (total.amount > session.cost) cost = (cost ?? 0) + total.amount - session.cost;
      session.cost = total.amount;
    },
    step: () => void (isNewCall = true),
    read(reported) {
      const known = { cost, contextWindow, contextTokens: sizes.at(-1) ?? 0 };
      if (reported?.totalTokens) {
        const [cachedTokens, cacheWriteTokens] = [
          reported.cachedReadTokens ?? 0,
          reported.cachedWriteTokens ?? 0,
        ];
        const inputTokens = reported.inputTokens + cachedTokens + cacheWriteTokens;
        const outputTokens = Math.max(reported.outputTokens, reported.totalTokens - inputTokens);
        return { ...known, inputTokens, cachedTokens, cacheWriteTokens, outputTokens };
      }
      if (sizes.length === 0 && cost === null) return undefined;
      // What the call before has sent is taken to be cached.
      const cachedTokens = sum(sizes.map((size, at) => Math.min(size, sizes[at - 1] ?? 0)));
      return { ...known, inputTokens: sum(sizes), cachedTokens, outputTokens: 0 };
    },
  };
}
