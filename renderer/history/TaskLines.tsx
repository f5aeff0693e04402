import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import { Progress } from '../board/Progress.tsx';
import { navigate } from '../navigation.ts';

interface TaskLinesProps<Listed> {
  title: string;
  tasks: Listed[];
  facts?: (task: Listed) => (string | null)[];
  children?: ReactNode;
}

/** Tasks under a heading, each with its result or what is happening to it. Nothing when there are none. */
export function TaskLines<Listed extends Task>({
  title,
  tasks,
  facts,
  children,
}: TaskLinesProps<Listed>): ReactNode {
  if (tasks.length === 0) return null;
  return (
    <section aria-label={title} className="space-y-2">
      <h2 className="caption">{title}</h2>
      <ul className="divide-y overflow-hidden rounded-lg border bg-card text-sm [--lines:2]">
        {tasks.map((task) => (
          <li key={task.id} className="relative space-y-0.5 px-3 py-2 hover:bg-well">
            <div className="flex items-baseline gap-3">
              <button
                type="button"
                className="min-w-0 flex-1 truncate text-left font-medium after:absolute after:inset-0"
                onClick={() => navigate({ screen: 'board', task: task.id })}
              >
                {task.title}
              </button>
              <span className="shrink-0 text-xs text-dim">{facts?.(task).filter(Boolean).join(' · ')}</span>
            </div>
            {/* A result that has been archived is still a result. */}
            <Progress task={task.completedAt === null ? task : { ...task, status: 'done' }} />
          </li>
        ))}
      </ul>
      {children}
    </section>
  );
}
