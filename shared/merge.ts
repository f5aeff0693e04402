// How a worktree task's work gets onto the person's branch.

/** `returned` work met a conflict or a red check, and is with its agent or in the Inbox. */
export type MergeState = 'unmerged' | 'queued' | 'checking' | 'returned' | 'merged';

export interface TaskMerge {
  state: MergeState;
  /** The target branch. */
  into: string;
}
