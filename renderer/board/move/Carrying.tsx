import { clsx } from 'clsx';
import { type ReactNode, useEffect } from 'react';
import { describePlan, planOf, useHand } from './carry.ts';
import { followMouse } from './mouse.ts';
import { t } from './strings.ts';

/** The id of the text that tells a screen reader how to move a card. */
export const CARD_KEYS = 'card-keys';

/** For every screen with cards: it follows the card in hand, and says what dropping it would do. */
export function Carrying(): ReactNode {
  useEffect(followMouse, []);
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
