import { z } from 'zod';
import type { Task } from '../board.ts';
import type { MergeDetail } from '../merge.ts';
import { act, read, write } from './method.ts';

const id = z.string();
const ids = z.array(id).min(1);

export const mergeApi = {
  /** Asks git first, also on another machine. */
  'merge.show': read({ id }).returns<MergeDetail>(),
  /** Puts finished worktree tasks in the queue, or has those that wait there tried again. */
  'merge.queue': write({ ids }).returns<Task[]>(),
  /** Queues a commit that takes back what a task's merge brought. Its work is then unmerged again. */
  'merge.revert': write({ id }).returns<Task>(),
  /** Archives a task without merging it. Its branch stays. */
  'merge.discard': write({ id }).returns<Task>(),
  /** Works the queue until it can do no more for these tasks. It starts no agent. */
  'merge.wait': act({ ids }).returns<MergeDetail[]>(),
};
