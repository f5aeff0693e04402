import type { Spending } from '#shared/api/usage.ts';
import { formatAmount } from '#shared/budget.ts';

export function costText({ cost, unpricedCalls }: Spending): string {
  if (unpricedCalls === 0) return formatAmount('cost', cost ?? 0);
  return cost === null ? 'unknown' : `${formatAmount('cost', cost)} + unknown`;
}

export function spendingText(spending: Spending): string {
  const tokens = `${formatAmount('tokens', spending.inputTokens + spending.outputTokens)} tokens`;
  return spending.cost === null ? tokens : `${tokens}, ${costText(spending)}`;
}
