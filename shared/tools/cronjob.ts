import { z } from 'zod';
import { exceptReviews, NO_SUBAGENT, noAction, tool } from './declare.ts';

export const cronjobTools = {
  cronjob: tool({
    toolset: 'cronjob',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    listedFor: exceptReviews,
    description: 'Manage your schedules. Each firing is a new task with its prompt and the last results.',
    parameters: z.object({
      action: z.enum(['create', 'list', 'update', 'pause', 'resume', 'run', 'remove']),
      job_id: z.string().optional(),
      schedule: z.string().optional().describe('Cron, "every 2h", "in 30m", ISO time, watch:PATH or webhook'),
      if: z.string().optional().describe('Command run first; exit 1 skips'),
      prompt: z.string().optional(),
      name: z.string().optional(),
      timezone: z.string().optional(),
    }),
    subject: ({ action, name, schedule, job_id }) =>
      [action, name ?? job_id, schedule].filter(Boolean).join(' '),
  }),
};
