import { type RefObject, useEffect, useEffectEvent, useRef } from 'react';
import type { VListHandle } from 'virtua';
import { useHand } from '../move/carry.ts';
import type { Target } from '../move/plan.ts';

interface Rows {
  /** Each gives -1 for what is not in this list. */
  ofCard(id: string): number;
  ofTarget(target: Target): number;
}

/** Keeps what the keyboard points at in sight, in a list that renders only what is in sight. */
export function useReveal(rows: Rows): RefObject<VListHandle | null> {
  const list = useRef<VListHandle>(null);
  const reveal = useEffectEvent(({ wanted, carried }: ReturnType<typeof useHand.getState>) => {
    const target = carried?.by === 'keyboard' && carried.target;
    const row = target ? rows.ofTarget(target) : wanted ? rows.ofCard(wanted) : -1;
    if (row >= 0) list.current?.scrollToIndex(row, { align: 'nearest' });
  });
  useEffect(() => useHand.subscribe((hand) => reveal(hand)), []);
  return list;
}
