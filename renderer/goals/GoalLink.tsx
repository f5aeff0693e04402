import { Target } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { useHostQuery } from '../host.ts';
import { useRoute } from '../navigation.ts';
import { openGoal } from './place.ts';
import { t } from './strings.ts';

/** In a task's panel: the way to the goal that it is, or is part of. */
export function GoalLink({ detail: { task } }: { detail: TaskDetail }): ReactNode {
  const isThere = useRoute(({ screen }) => screen === 'goals');
  const goal = useHostQuery('goal.list', {}).data?.find(({ id }) => id === task.id || id === task.creator);
  if (!goal || isThere) return null;
  return (
    <button
      type="button"
      className="flex max-w-full items-center gap-1.5 text-accent hover:underline"
      onClick={() => openGoal(goal.id)}
    >
      <Target />
      <span className="truncate">
        {goal.id === task.id ? t('seePlan') : t('partOf', { title: goal.task.title })}
      </span>
    </button>
  );
}
