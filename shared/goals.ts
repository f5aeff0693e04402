import type { Spending } from './api/usage.ts';
import type { Task } from './board.ts';

/**
 * - `drafted`: the plan waits for the person to start it.
 * - `unmerged`: in a project, the lead has reported, and the work waits for the person to be merged.
 * - `merging`: it is on its way through the merge queue.
 */
export type GoalPhase = 'planning' | 'drafted' | 'working' | 'unmerged' | 'merging' | 'done' | 'cancelled';

/** A goal is the lead's own task, with the tasks made under it. */
export interface Goal {
  /** The id of the lead's task. */
  id: string;
  phase: GoalPhase;
  /** Its summary is the final result. Its body is the whole goal, when the title could not hold that. */
  task: Task;
  folder: string | null;
  /** Without those that were dropped unfinished. */
  progress: { done: number; total: number };
  /** Of the lead, every task and their subagents. */
  usage: Spending;
}

export interface GoalDetail extends Goal {
  /** Oldest first. */
  tasks: Task[];
  /** How often the lead has added work, and how often it may. */
  rounds: { used: number; limit: number };
}

/** Whether the lead has closed a goal and left some of its tasks undone. */
export const isCutShort = ({ phase, progress }: Goal): boolean =>
  phase === 'done' && progress.done < progress.total;
