import type { Spending } from '#shared/api/usage.ts';
import type { Cap, Unit } from '#shared/budget.ts';
import { formatCost, formatCount } from '../ui/format.ts';
import { t } from './strings.ts';

export const amountText = (unit: Unit, amount: number): string =>
  unit === 'cost' ? formatCost(amount) : t('tokenCount', { amount: formatCount(amount) });

/** An unknown price is never shown as nothing. */
export function costText({ cost, unpricedCalls }: Spending): string {
  if (unpricedCalls === 0) return formatCost(cost ?? 0);
  return cost === null ? t('unknown') : t('partlyKnown', { cost: formatCost(cost) });
}

/** The cost where the price is known, and otherwise the tokens. */
export const formatSpending = (spending: Spending): string =>
  spending.cost === null
    ? amountText('tokens', spending.inputTokens + spending.outputTokens)
    : costText(spending);

/** "38K of 10M tokens", or "$0.30 of $2.00". */
export const shareText = ({ unit, spent, limit }: Cap): string =>
  t('spentOf', {
    spent: unit === 'cost' ? formatCost(spent) : formatCount(spent),
    limit: amountText(unit, limit),
  });
