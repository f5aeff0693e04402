import { clsx } from 'clsx';
import { memo, type ReactNode } from 'react';
import { isFinished, type Task } from '#shared/board.ts';
import { Where } from '../backend/Where.tsx';
import { ReceiptMarks } from '../files/Verdict.tsx';
import { useRoute } from '../navigation.ts';
import { ProjectMark } from '../projects/pickers.tsx';
import { Agent } from '../team/Agent.tsx';
import { CardMenu } from './CardMenu.tsx';
import { priorityName } from './form/fields.tsx';
import { columnOf } from './layout.ts';
import { useHand } from './move/carry.ts';
import { CARD_KEYS } from './move/Carrying.tsx';
import { useCardFocus } from './move/focus.ts';
import { useDraggable } from './move/mouse.ts';
import { Progress } from './Progress.tsx';
import { openTask } from './store.ts';
import { WayOut } from './WayOut.tsx';

interface CardProps {
  task: Task;
  /** In a lane, which already names the agent. */
  inLane?: boolean;
  /** In the graph, where every card is of one height and has no place in line to move to. */
  inGraph?: boolean;
}

export const Card = memo(function Card({ task, inLane, inGraph }: CardProps): ReactNode {
  const isOpen = useRoute((route) => 'task' in route && route.task === task.id);
  const isCarried = useHand(({ carried }) => carried?.task.id === task.id);

  return (
    <div
      ref={useDraggable(task)}
      role="group"
      aria-label={task.title}
      className={clsx(
        // A list hides a new row until it is measured, and what is hidden cannot take the focus.
        'group visible relative space-y-1 rounded-lg border px-2.5 py-2 select-none hover:border-dim/50',
        columnOf(task) === 'needsYou' ? 'bg-attention-soft' : 'bg-card',
        inGraph ? 'h-full [--lines:1]' : '[--lines:2]',
        isOpen && 'border-accent! ring ring-accent',
        isCarried && 'border-dashed border-accent!',
      )}
    >
      <button
        ref={useCardFocus(task)}
        type="button"
        data-card={task.id}
        aria-describedby={inGraph ? undefined : CARD_KEYS}
        className="block w-full text-left font-medium outline-none after:absolute after:-inset-px after:rounded-lg after:outline-accent focus-visible:after:outline-2"
        onClick={() => openTask(task.id)}
      >
        <span className="line-clamp-(--lines) wrap-anywhere">{task.title}</span>
      </button>
      <div className="text-xs">
        <Progress task={task} />
        {!inGraph && <ReceiptMarks task={task} />}
      </div>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 pt-0.5 text-xs text-dim empty:hidden *:[button]:ml-auto *:[button]:text-ink">
        {!inLane && task.assignee !== null && <Agent name={task.assignee} />}
        <Where agent={task.assignee} />
        {!inGraph && <ProjectMark name={task.project} />}
        {task.priority !== 0 && !isFinished(task) && (
          <span className="shrink-0 rounded bg-hover px-1 text-2xs">{priorityName(task.priority)}</span>
        )}
        <WayOut task={task} />
      </div>
      <CardMenu task={task} />
    </div>
  );
});
