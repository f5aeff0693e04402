import { z } from 'zod';
import { EVERY_RUN, noAction, tool } from './declare.ts';

const todo = z.object({
  content: z.string().trim().min(1).max(500),
  status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']).default('pending'),
});

export type Todo = z.output<typeof todo>;

export const isOpen = ({ status }: Todo): boolean => status === 'pending' || status === 'in_progress';

export const todoTools = {
  todo: tool({
    toolset: 'todo',
    effect: 'write',
    action: noAction,
    offeredTo: EVERY_RUN,
    description:
      'Your checklist for a job of several steps. Send the whole list to replace it, or nothing to read it.',
    parameters: z.object({ todos: z.array(todo).max(100).optional() }),
    subject: ({ todos }) => todos?.find(({ status }) => status === 'in_progress')?.content ?? '',
  }),
};
