import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { describePlan, planOf, useHand } from './carry.ts';
import { t } from './strings.ts';

/** The id of the text that tells a screen reader how to move a card. */
export const CARD_KEYS = 'card-keys';

/** Says what dropping the card in hand would do. */
export function Hint(): ReactNode {
  const carried = useHand((hand) => hand.carried);
  const plan = carried && planOf(carried);
  return (
    <>
      <p id={CARD_KEYS} hidden>
        {t('pickUpKeys')}
      </p>
      <div role="status" className="pointer-events-none absolute inset-x-4 bottom-4 z-10 flex justify-center">
        {carried && plan && (
          <p className="floating max-w-lg px-3 py-2 text-center">
            <span className={clsx('font-medium', plan.kind === 'refuse' && 'text-danger')}>
              {describePlan(carried.task, plan)}
            </span>
            {carried.by === 'keyboard' && <span className="block text-xs text-dim">{t('carryKeys')}</span>}
          </p>
        )}
      </div>
    </>
  );
}
