import { z } from 'zod';
import { noAction, tool } from './declare.ts';

export const sshModeTools = {
  ssh_mode: tool({
    toolset: 'ssh_mode',
    effect: 'write',
    action: noAction,
    offeredTo: ['chat'],
    description:
      "Move this chat's shell and file tools to a named SSH machine, with the person's approval. request_local undoes your own move.",
    parameters: z.object({
      action: z.enum(['status', 'list_targets', 'request_use', 'request_local']),
      alias: z.string().optional(),
      reason: z.string().optional(),
    }),
    subject: ({ action, alias }) => `${action} ${alias ?? ''}`.trim(),
  }),
};
