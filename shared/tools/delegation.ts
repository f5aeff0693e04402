import { z } from 'zod';
import { MOST_CHARACTERS, SUBAGENT_ROLES } from '../subagents.ts';
import { EVERY_RUN, noAction, tool } from './declare.ts';

const job = z.object({
  goal: z.string().trim().min(1).max(MOST_CHARACTERS),
  context: z.string().max(MOST_CHARACTERS).optional(),
  toolsets: z.array(z.string()).optional(),
  role: z.enum(SUBAGENT_ROLES).optional(),
  blocked_tools: z.array(z.string()).optional(),
  timeout: z.number().positive().max(86_400).optional(),
  correlation_id: z.string().min(1).optional(),
});

export type Job = z.output<typeof job>;

/** A model is shown a job's fields once. */
const JOBS_IN_BRIEF = {
  description: 'Each takes the fields above',
  items: { type: 'object', properties: { goal: { type: 'string' }, context: { type: 'string' } } },
};

export const delegationTools = {
  delegate_task: tool({
    toolset: 'delegation',
    effect: 'write',
    action: noAction,
    offeredTo: EVERY_RUN,
    description:
      'Give a goal, or several `tasks`, to subagents that work side by side. Each knows only its goal and context, and only its summary comes back. `action` lists or stops yours.',
    parameters: job.partial().extend({
      tasks: z.array(job).max(50).meta(JOBS_IN_BRIEF).optional(),
      action: z.enum(['list', 'stop', 'report']).optional(),
      id: z.string().optional(),
    }),
    subject: ({ goal, tasks, action }) => action ?? tasks?.map((task) => task.goal).join('; ') ?? goal ?? '',
  }),
};
