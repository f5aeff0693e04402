// The tools with which an agent hands work to its team.
import { z } from 'zod';
import { checkCommands } from '../api/workspaces.ts';
import { STATUSES } from '../board.ts';
import { EVERY_RUN, exceptReviews, NO_SUBAGENT, noAction, TASK_RUNS, tool } from './declare.ts';

const id = z.string().trim().min(1);

export const kanbanTools = {
  kanban_create: tool({
    toolset: 'kanban',
    effect: 'write',
    action: ({ workspace, assignee }) =>
      workspace && workspace !== 'scratch' ? { kind: 'workspace', workspace, assignee } : undefined,
    offeredTo: NO_SUBAGENT,
    listedFor: exceptReviews,
    description: 'Give a teammate a task. It knows only the title, the body and its parents’ handoffs.',
    parameters: z.object({
      title: z.string().trim().min(1).max(500),
      assignee: id,
      body: z.string().max(200_000).optional(),
      parents: z.array(id).optional().describe('Tasks to finish first'),
      checks: checkCommands.optional().describe('Commands that must pass'),
      workspace: z.string().optional().describe('scratch, dir:PATH or worktree:PATH'),
      project: z.string().optional().describe('Its name'),
      reviewer: id.optional().describe('An agent, or "me" for the person, who must approve the work'),
      priority: z.int().optional().describe('Higher runs first'),
      idempotency_key: id.optional(),
    }),
    subject: ({ title }) => title,
  }),
  kanban_link: tool({
    toolset: 'kanban',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    listedFor: exceptReviews,
    description: 'Make a task wait for another.',
    parameters: z.object({ parent_id: id, child_id: id }),
    subject: ({ parent_id, child_id }) => `${parent_id} → ${child_id}`,
  }),
  kanban_list: tool({
    toolset: 'kanban',
    effect: 'read',
    action: noAction,
    offeredTo: EVERY_RUN,
    description: 'List tasks, with results and cost. With since, those worked on in that time.',
    parameters: z.object({
      status: z.enum(STATUSES).optional(),
      assignee: z.string().optional(),
      since: z.string().trim().optional().describe('YYYY-MM-DD, or days ago: 7d'),
      until: z.string().trim().optional(),
    }),
    subject: ({ status, assignee, since, until }) =>
      [status, assignee, since, until].filter(Boolean).join(', '),
  }),
  kanban_unblock: tool({
    toolset: 'kanban',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    listedFor: exceptReviews,
    description: 'Let a blocked task go on. Comment first with what it needs.',
    parameters: z.object({ task_id: id }),
    subject: ({ task_id }) => task_id,
  }),
  kanban_wait: tool({
    toolset: 'kanban',
    effect: 'end',
    action: noAction,
    offeredTo: TASK_RUNS,
    listedFor: exceptReviews,
    description: 'Park your task until these finish or one is stuck. You wake with their handoffs.',
    parameters: z.object({ task_ids: z.array(id).min(1) }),
    subject: ({ task_ids }) => task_ids.join(', '),
  }),
};
