import {
  draggable,
  dropTargetForElements,
  monitorForElements,
} from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { type RefObject, useEffect, useEffectEvent, useRef } from 'react';
import type { Task } from '#shared/board.ts';
import { aim, drop, pickUp, planOf, useHand } from './carry.ts';
import type { Target } from './plan.ts';

/** One monitor ends every drag, since a card that scrolls out of its list is no longer there to do so. */
export const followMouse = (): (() => void) =>
  monitorForElements({
    onDrag: ({ location }) => aim((location.current.dropTargets[0]?.data.target as Target) ?? null),
    onDrop({ location }) {
      aim((location.current.dropTargets[0]?.data.target as Target) ?? null);
      void drop();
    },
  });

export function useDraggable(task: Task): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  const start = useEffectEvent(() => pickUp(task, 'mouse'));
  useEffect(() => draggable({ element: ref.current as HTMLElement, onDragStart: () => start() }), []);
  return ref;
}

/** `targetAt` is told whether the pointer is in the element's lower half. */
export function useDropTarget<Node extends HTMLElement>(
  targetAt: (lower: boolean) => Target,
): RefObject<Node | null> {
  const ref = useRef<Node>(null);
  const targetNow = useEffectEvent(targetAt);
  useEffect(
    () =>
      dropTargetForElements({
        element: ref.current as Node,
        getData({ element, input }) {
          const { top, height } = element.getBoundingClientRect();
          return { target: targetNow(input.clientY > top + height / 2) };
        },
      }),
    [],
  );
  return ref;
}

/** The background of a place while the card in hand is aimed at it. */
export const useAimTint = (isHere: (target: Target) => boolean): string | undefined =>
  useHand(({ carried }) => {
    if (!carried?.target || !isHere(carried.target)) return undefined;
    return planOf(carried).kind === 'refuse' ? 'bg-danger-soft!' : 'bg-accent-soft!';
  });
