import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import { useReceipt } from '../files/queries.ts';
import { MergeActions } from '../merges/MergeActions.tsx';
import { PullRequest } from './PullRequest.tsx';

/** Where a worktree task's work goes from here. */
export function BranchBar({ task }: { task: Task }): ReactNode {
  const { data: receipt } = useReceipt(task.id);
  return (
    receipt?.branch && (
      <footer className="flex max-h-[40vh] shrink-0 items-start gap-3 overflow-y-auto border-t px-3 py-1.5">
        <div className="flex h-7 shrink-0 items-center gap-1.5">
          <GitBranch className="text-dim" />
          <code title={receipt.branch.repository} className="mr-1.5 text-xs">
            {receipt.branch.name}
          </code>
          <PullRequest task={task} receipt={receipt} />
        </div>
        <div className="min-w-0 flex-1">
          <MergeActions task={task} />
        </div>
      </footer>
    )
  );
}
