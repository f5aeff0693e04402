import { clsx } from 'clsx';
import { type ReactNode, useEffect, useMemo } from 'react';
import { VList } from 'virtua';
import type { Task } from '#shared/board.ts';
import { useRoute } from '../../navigation.ts';
import { type Cell, type Column, type Filter, laneOf } from '../layout.ts';
import { useCardKeys } from '../move/keyboard.ts';
import { useAimTint, useDropTarget } from '../move/mouse.ts';
import { t } from '../strings.ts';
import { ColumnTitle } from './ColumnTitle.tsx';
import { useReveal } from './reveal.ts';
import { isCell, Slot } from './Slot.tsx';

export interface ViewProps {
  /** Those that pass the filter. */
  tasks: Task[];
  filter: Filter;
  columns: Column[];
}

function StatusColumn({ cell }: { cell: Cell }): ReactNode {
  const ref = useDropTarget<HTMLElement>(() => cell);
  const tint = useAimTint((target) => isCell(target, cell));
  const list = useReveal({
    ofCard: (id) => cell.tasks.findIndex((task) => task.id === id),
    ofTarget: (target) => (isCell(target, cell) ? Math.min(target.gap ?? 0, cell.shown - 1) : -1),
  });
  // The panel narrows the board, and must not push its own card's column out of sight.
  const holdsOpen = useRoute((route) => 'task' in route && cell.tasks.some(({ id }) => id === route.task));
  useEffect(() => {
    const column = ref.current;
    if (!holdsOpen || !column) return undefined;
    // The panel may load after the board.
    const sizes = new ResizeObserver(() => column.scrollIntoView({ block: 'nearest' }));
    sizes.observe(column.parentElement ?? column);
    return () => sizes.disconnect();
  }, [holdsOpen, ref]);
  return (
    <section
      ref={ref}
      aria-label={t(cell.column)}
      className={clsx('flex min-w-36 flex-1 flex-col rounded-lg bg-well pb-1', tint)}
    >
      <ColumnTitle column={cell.column} count={cell.tasks.length} />
      <VList ref={list} data={cell.tasks} itemSize={92} className="min-h-0 flex-1">
        {(task, index) => <Slot key={task.id} cell={cell} index={index} />}
      </VList>
    </section>
  );
}

export function StatusView({ tasks, columns }: ViewProps): ReactNode {
  const cells = useMemo(() => laneOf(tasks, columns), [tasks, columns]);
  useCardKeys([cells]);
  return (
    <div className="flex min-h-0 flex-1 gap-2 overflow-x-auto px-4 pb-4">
      {cells.map((cell) => (
        <StatusColumn key={cell.column} cell={cell} />
      ))}
    </div>
  );
}
