import type { Spending } from '#shared/subagents.ts';

export function spendingText({ inputTokens, outputTokens, cost }: Spending): string {
  const tokens = `${(inputTokens + outputTokens).toLocaleString('en')} tokens`;
  return cost === null ? tokens : `${tokens}, $${cost.toFixed(cost < 1 ? 4 : 2)}`;
}
