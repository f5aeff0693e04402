import type { Spending } from '#shared/api/usage.ts';
import { formatAmount } from '#shared/budget.ts';
import { costText } from './usage.ts';

export function spendingText(spending: Spending): string {
  const tokens = `${formatAmount('tokens', spending.inputTokens + spending.outputTokens)} tokens`;
  return spending.cost === null ? tokens : `${tokens}, ${costText(spending)}`;
}
