import { z } from 'zod';
import { DEFAULT_BOARD } from '../board.ts';
import type { Goal, GoalDetail } from '../goals.ts';
import { maxCost, maxTokens } from './board.ts';
import { read, write } from './method.ts';

const id = z.string();
const text = z.string().trim().min(1).max(200_000);

export const goalApi = {
  'goal.create': write({
    text,
    /** Where its tasks work. Default: a workspace each. */
    folder: z.string().min(1).optional(),
    /** Its tasks belong to it. In a git project each gets a worktree, unless `folder` is given. */
    project: z.string().optional(),
    /** Whether the plan starts without being shown to the person. */
    start: z.boolean().default(false),
    /** Default: `kanban.orchestrator_profile`, else `lead`, else the active agent. */
    lead: z.string().optional(),
    board: z.string().default(DEFAULT_BOARD),
    /** For the lead and all of its tasks together. */
    maxTokens,
    maxCost,
  }).returns<GoalDetail>(),
  /** Newest first. */
  'goal.list': read({}).returns<Goal[]>(),
  'goal.show': read({ id }).returns<GoalDetail>(),
  'goal.start': write({ id }).returns<GoalDetail>(),
  /** Drops the drafted plan, and has the lead draft another. */
  'goal.revise': write({ id, note: text }).returns<GoalDetail>(),
  'goal.add': write({
    id,
    title: z.string().trim().min(1).max(500),
    assignee: z.string(),
  }).returns<GoalDetail>(),
  /** Takes a task out of the plan. Those that waited for it wait for its parents instead. */
  'goal.drop': write({ id, task: id }).returns<GoalDetail>(),
  /** Archives the goal with its unfinished tasks. */
  'goal.cancel': write({ id }).returns<GoalDetail>(),
};
