import { z } from 'zod';
import { tool } from './declare.ts';

export const terminalTools = {
  terminal: tool({
    toolset: 'terminal',
    description: 'Run a shell command. The directory and exports persist between calls. There is no stdin.',
    parameters: z.object({
      command: z.string().min(1),
      timeout: z.number().positive().optional().describe('Seconds'),
      workdir: z.string().optional().describe('For this command only'),
    }),
    subject: ({ command }) => command,
  }),
};
