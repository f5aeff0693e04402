import { z } from 'zod';
import { NO_SUBAGENT, noAction, tool } from './declare.ts';

export const clarifyTools = {
  clarify: tool({
    toolset: 'clarify',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    staysInContext: true,
    description: 'Ask the person a question and wait for the answer. Only when you cannot go on without it.',
    parameters: z.object({ question: z.string().trim().min(1), choices: z.array(z.string()).optional() }),
    subject: ({ question }) => question,
  }),
};
