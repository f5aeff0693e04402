import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import type { Task } from '#shared/board.ts';
import { focusCard, latest, useHand } from './carry.ts';

/** Gives a card's button the focus when it is wanted, and lets the focus follow the card when it moves. */
export function useCardFocus(task: Task): RefObject<HTMLButtonElement | null> {
  const ref = useRef<HTMLButtonElement>(null);
  const isWanted = useHand(({ wanted }) => wanted === task.id);
  useEffect(() => {
    if (!isWanted) return;
    ref.current?.focus();
    useHand.setState({ wanted: null });
  }, [isWanted]);

  useLayoutEffect(() => {
    const button = ref.current;
    return () => {
      // A card that only scrolled out of its list is unchanged, and is not fetched back.
      if (button !== document.activeElement || latest(task) === task) return;
      queueMicrotask(() => document.activeElement === document.body && focusCard(task.id));
    };
  }, [task]);
  return ref;
}
