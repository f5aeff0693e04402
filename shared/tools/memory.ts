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
      'Keep a short, lasting fact for future conversations: about the person (user) or your work (memory). ' +
      'Save preferences and corrections unasked; never task progress. replace rewrites the whole entry.',
    parameters: z.object({
      action: z.enum(['add', 'replace', 'remove']),
      target: z.enum(MEMORY_TARGETS),
      content: z.string().trim().optional(),
      old_text: z.string().trim().optional().describe('Part of the entry'),
    }),
    subject: ({ content, old_text }) => content || (old_text ?? ''),
  }),
};
