// How a worktree task's work gets onto the person's branch.
import type { Phrase } from './refusal.ts';

/** `returned` work met a conflict or a red check, and is with its agent or in the Inbox. */
export type MergeState = 'unmerged' | 'queued' | 'checking' | 'returned' | 'merged';

export interface TaskMerge {
  state: MergeState;
  /** The target branch. */
  into: string;
}

/** Why the queue holds a task or has given it back, or why its revert failed. */
export interface MergeProblem {
  reason: Phrase;
  /** What the command that failed printed. */
  output?: string;
}

export interface MergeDetail {
  id: string;
  branch: string;
  /** Null until the task has finished. */
  into: string | null;
  merge: TaskMerge | null;
  /** It has finished with nothing to merge. */
  isEmpty: boolean;
  /** What is queued or being checked is its revert. */
  reverting: boolean;
  canRevert: boolean;
  problem: MergeProblem | null;
}

/** For a task that left the queue with no problem of its own. */
export const notMerged = (id: string): Phrase => ({
  en: `Task ${id} was not merged: it was reopened or discarded meanwhile.`,
  zh: `任务 ${id} 未被合并：它在此期间被重新打开或丢弃了。`,
});
