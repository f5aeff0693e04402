import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Card } from '../Card.tsx';
import type { Cell } from '../layout.ts';
import { planOf, useHand } from '../move/carry.ts';
import { useDropTarget } from '../move/mouse.ts';
import type { Target } from '../move/plan.ts';

export const isCell = (target: Target | null | undefined, cell: Cell): target is Extract<Target, Cell> =>
  !!target && 'column' in target && target.column === cell.column && target.agent === cell.agent;

/** The place of a cell's nth card, which may be empty. A line on its edge shows where the card in hand would go. */
export function Slot({
  cell,
  index,
  className,
}: {
  cell: Cell;
  index: number;
  className?: string;
}): ReactNode {
  const task = cell.tasks[index];
  const ref = useDropTarget<HTMLDivElement>((lower) => ({
    ...cell,
    gap: Math.min(index + Number(lower), cell.shown),
  }));
  const edge = useHand(({ carried }) => {
    if (!carried || !isCell(carried.target, cell) || planOf(carried).kind !== 'reorder') return null;
    const gap = carried.target.gap ?? cell.shown;
    if (gap === 0 && index === 0) return 'top-0';
    return gap === index + 1 ? '-bottom-px' : null;
  });
  return (
    <div ref={ref} className={clsx('relative min-w-0 px-1.5 py-0.75', className)}>
      {task && <Card key={task.id} task={task} inLane={cell.agent !== undefined} />}
      {edge && <div className={clsx('absolute inset-x-2 z-1 h-0.5 rounded-full bg-accent', edge)} />}
    </div>
  );
}
