// The tools that a task run has for its own card.
import { z } from 'zod';
import { tool } from './declare.ts';

const text = z.string().trim().min(1);
const taskId = z.string().optional().describe('Default: your task');

export const cardTools = {
  kanban_show: tool({
    toolset: 'kanban',
    description: 'Show a task with its comments and handoffs.',
    parameters: z.object({ task_id: taskId }),
    reads: true,
    subject: ({ task_id }) => task_id ?? '',
  }),
  kanban_complete: tool({
    toolset: 'task',
    description: 'Finish your task. The summary is all that the person and the next agent are told.',
    parameters: z.object({
      summary: text,
      metadata: z.record(z.string(), z.unknown()).optional(),
      artifacts: z.array(z.string()).optional().describe('Paths of the files you deliver'),
    }),
    subject: ({ summary }) => summary,
  }),
  kanban_block: tool({
    toolset: 'task',
    description: 'Stop your task until a person helps. Say what you need.',
    parameters: z.object({ reason: text }),
    subject: ({ reason }) => reason,
  }),
  kanban_request_changes: tool({
    toolset: 'task',
    description: 'Send the work that you are reviewing back to its agent. Say what must change.',
    parameters: z.object({ reason: text }),
    subject: ({ reason }) => reason,
  }),
  kanban_heartbeat: tool({
    toolset: 'task',
    description: 'Show a short progress note on your task.',
    parameters: z.object({ note: z.string().optional() }),
    subject: ({ note }) => note ?? '',
  }),
  kanban_comment: tool({
    toolset: 'kanban',
    description: 'Comment on a task.',
    parameters: z.object({ task_id: taskId, body: text }),
    subject: ({ body }) => body,
  }),
};
