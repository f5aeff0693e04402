import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { type Goal, type GoalPhase, isCutShort } from '#shared/goals.ts';
import { ProjectMark } from '../projects/pickers.tsx';
import { Agent } from '../team/Agent.tsx';
import { formatSpending } from '../usage/words.ts';
import { t } from './strings.ts';

const TONES: Record<GoalPhase | 'cutShort', string> = {
  planning: 'bg-accent-soft text-accent',
  drafted: 'bg-attention-soft text-attention',
  working: 'bg-accent-soft text-accent',
  unmerged: 'bg-attention-soft text-attention',
  merging: 'bg-accent-soft text-accent',
  done: 'bg-good-soft text-good',
  cutShort: 'bg-attention-soft text-attention',
  cancelled: 'bg-hover text-dim',
};

/** A goal's phase, lead, progress and total cost, on one line. */
export function Facts({ goal, children }: { goal: Goal; children?: ReactNode }): ReactNode {
  const { task, progress, usage } = goal;
  const phase = isCutShort(goal) ? 'cutShort' : goal.phase;
  return (
    <span className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-dim">
      <span className={clsx('rounded px-1.5 py-0.5 font-medium', TONES[phase])}>{t(phase)}</span>
      <Agent name={task.assignee} />
      <ProjectMark name={task.project} />
      {progress.total > 0 && (
        <span className="flex items-center gap-2">
          <span aria-hidden className="h-1.5 w-20 overflow-hidden rounded-full bg-hover">
            <span
              className="block h-full bg-good transition-[width]"
              style={{ width: `${(100 * progress.done) / progress.total}%` }}
            />
          </span>
          {t('progress', progress)}
        </span>
      )}
      <span className="tabular-nums">{formatSpending(usage)}</span>
      {children}
    </span>
  );
}
