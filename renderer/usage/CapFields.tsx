import type { ReactNode } from 'react';
import type { Unit } from '#shared/budget.ts';
import type { FieldProps } from '../board/form/fields.tsx';
import { Choice } from '../ui/Choice.tsx';
import { t } from './strings.ts';
import { amountText } from './words.ts';

const CAPS = [
  { field: 'maxCost', unit: 'cost', usual: [0.25, 0.5, 1, 2, 5, 10, 25, 100] },
  { field: 'maxTokens', unit: 'tokens', usual: [1e5, 2.5e5, 5e5, 1e6, 2e6, 5e6, 2e7] },
] satisfies { field: 'maxCost' | 'maxTokens'; unit: Unit; usual: number[] }[];

/** A task's budget, in money and in tokens. */
export function CapFields({ draft, change }: FieldProps<'maxCost' | 'maxTokens'>): ReactNode {
  return CAPS.map(({ field, unit, usual }) => (
    <Choice
      key={field}
      label={t(`max_${unit}`)}
      value={draft[field] ?? null}
      values={[null, ...usual]}
      show={(amount) => (amount === null ? t('usual') : amountText(unit, amount))}
      onChange={(amount) => change({ [field]: amount })}
    />
  ));
}
