import { clsx } from 'clsx';
import { CircleDashed, Clock, GitMerge, GitPullRequestArrow, type LucideIcon, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MergeState, TaskMerge } from '#shared/merge.ts';
import { t } from './strings.ts';

const LOOKS: Record<MergeState, [LucideIcon, string]> = {
  unmerged: [GitPullRequestArrow, 'text-attention'],
  queued: [Clock, 'text-dim'],
  checking: [CircleDashed, 'text-dim'],
  returned: [Undo2, 'text-attention'],
  merged: [GitMerge, 'text-good'],
};

export function MergeMark({
  merge: { state, into },
  reverting,
}: {
  merge: TaskMerge;
  reverting?: boolean;
}): ReactNode {
  const [Icon, tone] = LOOKS[state];
  return (
    <span className={clsx('flex min-w-0 items-center gap-1.5', tone)}>
      <Icon /> <span className="truncate">{t(reverting ? 'reverting' : state, { branch: into })}</span>
    </span>
  );
}
