// Counts what one request uses while its reply streams, so that it can be cut at a cap, or charged if it breaks.
import type { Usage } from '#shared/model.ts';
import { fractionalTokens } from './estimate.ts';
import type { Budget } from './model.ts';
import { type Listener, WireFault } from './wire.ts';

export interface Tally extends Pick<Listener, 'counted' | 'withinBudget'> {
  add(delta: string): void;
  /** Whether the provider has shown that it is working on the request. */
  hasBegun(): boolean;
  /** The provider's own counts as far as it gave them, and estimates for the rest. */
  used(): Usage;
}

export function createTally(budget: Budget, inputTokens: number, firstMeterAt: number): Tally {
  let meterAt = firstMeterAt;
  let reported: Usage | undefined;
  let byLength = 0;
  let pieces = 0;
  // No piece of a stream is less than a token.
  const output = (): number => Math.ceil(Math.max(byLength, pieces));
  return {
    add(delta) {
      byLength += fractionalTokens(delta);
      if (delta) pieces += 1;
    },
    counted: (usage) => void (reported = usage),
    async withinBudget() {
      if (output() <= meterAt) return;
      const next = await budget.meter(output());
      if (next === null) throw new WireFault('over_budget');
      meterAt = next;
    },
    hasBegun: () => pieces > 0 || reported !== undefined,
    used: () => ({
      cachedTokens: 0,
      cost: null,
      contextWindow: null,
      ...reported,
      inputTokens: reported?.inputTokens || Math.ceil(inputTokens),
      outputTokens: Math.max(reported?.outputTokens ?? 0, output()),
    }),
  };
}
