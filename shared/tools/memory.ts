import { z } from 'zod';
import { MEMORY_TARGETS } from '../memory.ts';
import { NO_SUBAGENT, noAction, tool } from './declare.ts';

export const memoryTools = {
  memory: tool({
    toolset: 'memory',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    description:
      'Keep a short, lasting fact; never task progress. Save the person’s preferences and rules unasked, to team, ' +
      'which all agents read; facts about the project you work in, to project. Only you read memory and user. replace rewrites the whole entry.',
    parameters: z.object({
      action: z.enum(['add', 'replace', 'remove']),
      target: z.enum(MEMORY_TARGETS),
      content: z.string().trim().optional(),
      old_text: z.string().trim().optional().describe('Part of the entry'),
    }),
    subject: ({ content, old_text }) => content || (old_text ?? ''),
  }),
};
