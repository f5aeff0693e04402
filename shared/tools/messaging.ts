import { z } from 'zod';
import { NO_SUBAGENT, noAction, tool } from './declare.ts';

export const messagingTools = {
  send_message: tool({
    toolset: 'messaging',
    effect: 'write',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    description: 'Write to a paired chat. A line MEDIA:path sends a file.',
    parameters: z.object({
      target: z
        .string()
        .describe('"telegram", "slack" or "discord" for the owner, or "list" to see every chat'),
      message: z.string().max(100_000),
    }),
    subject: ({ target }) => target,
  }),
};
