import { z } from 'zod';
import { NO_SUBAGENT, noAction, tool } from './declare.ts';

const SPEAKS_OF_LATER =
  /schedul|cron|remind|recurr|regular|monitor|webhook|\b(every|each|(hour|dai|night|week|month|year)ly|watch|when(ever)?|until|later|tomorrow|next|again)\b|每|定[时期]|提醒|监[控视]|明[天早]|下[周月次]|[以之稍]后|直到/i;

export const cronjobTools = {
  cronjob: tool({
    toolset: 'cronjob',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    listedFor: (kind, opening) => kind === 'chat' || (kind === 'work' && SPEAKS_OF_LATER.test(opening)),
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
