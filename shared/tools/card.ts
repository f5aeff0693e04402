// The tools that a task run has for its own card.
import { z } from 'zod';
import { EVERY_RUN, NO_SUBAGENT, noAction, TASK_RUNS, tool } from './declare.ts';

const text = z.string().trim().min(1);
const taskId = z.string().optional().describe('Default: your task');

export const cardTools = {
  kanban_show: tool({
    toolset: 'kanban',
    effect: 'read',
    action: noAction,
    offeredTo: EVERY_RUN,
    alwaysFor: TASK_RUNS,
    staysInContext: true,
    description: 'Show a task with its comments and handoffs.',
    parameters: z.object({
      task_id: taskId,
      file: z.string().optional(),
      offset: z.number().min(0).optional(),
    }),
    subject: ({ task_id, file }) => file ?? task_id ?? '',
  }),
  kanban_complete: tool({
    toolset: 'task',
    effect: 'end',
    action: noAction,
    offeredTo: TASK_RUNS,
    alwaysFor: TASK_RUNS,
    description: 'Finish your task. The summary is all that the person and the next agent are told.',
    parameters: z.object({
      summary: text,
      metadata: z.record(z.string(), z.unknown()).optional(),
      artifacts: z.array(z.string()).optional().describe('Paths of the files you deliver'),
      quiet: z.boolean().optional().describe('True if there is nothing to report'),
    }),
    onlyInFirings: 'quiet',
    subject: ({ summary }) => summary,
  }),
  kanban_block: tool({
    toolset: 'task',
    effect: 'end',
    action: noAction,
    offeredTo: TASK_RUNS,
    alwaysFor: TASK_RUNS,
    description: 'Stop your task until a person helps. Say what you need.',
    parameters: z.object({ reason: text }),
    subject: ({ reason }) => reason,
  }),
  kanban_request_changes: tool({
    toolset: 'task',
    effect: 'end',
    action: noAction,
    offeredTo: ['review'],
    alwaysFor: TASK_RUNS,
    description: 'Send the work that you are reviewing back to its agent. Say what must change.',
    parameters: z.object({ reason: text }),
    subject: ({ reason }) => reason,
  }),
  kanban_heartbeat: tool({
    toolset: 'task',
    effect: 'write',
    action: noAction,
    offeredTo: TASK_RUNS,
    alwaysFor: TASK_RUNS,
    description: 'Show a short progress note on your task.',
    parameters: z.object({ note: z.string().optional() }),
    subject: ({ note }) => note ?? '',
  }),
  kanban_comment: tool({
    toolset: 'kanban',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    alwaysFor: TASK_RUNS,
    description: 'Comment on a task.',
    parameters: z.object({ task_id: taskId, body: text }),
    subject: ({ body }) => body,
  }),
};
