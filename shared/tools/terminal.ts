import { z } from 'zod';
import { EVERY_RUN, NO_SUBAGENT, tool } from './declare.ts';

const timeout = z.number().positive().optional().describe('Seconds');

export const terminalTools = {
  terminal: tool({
    toolset: 'terminal',
    effect: 'write',
    action: ({ command, workdir, unsandboxed, reason }) => ({
      kind: 'command',
      command,
      workdir,
      unsandboxed,
      reason,
    }),
    offeredTo: EVERY_RUN,
    usesBackend: true,
    inHandoff: true,
    description: 'Run a shell command. The directory and exports persist between calls. There is no stdin.',
    parameters: z.object({
      command: z.string().min(1),
      timeout,
      workdir: z.string().optional().describe('For this command only'),
      background: z.boolean().optional().describe('For servers and long jobs: returns an id for process'),
      unsandboxed: z.boolean().optional().describe('Ask the person to run it outside the sandbox'),
      reason: z.string().max(1000).optional().describe('Why it must be'),
    }),
    subject: ({ command }) => command,
  }),
  process: tool({
    toolset: 'terminal',
    effect: 'write',
    action: ({ action, id, data }) =>
      action === 'write' && data ? { kind: 'input', process: id, input: data } : undefined,
    offeredTo: EVERY_RUN,
    usesBackend: true,
    onlyWaits: ({ action }) => action === 'wait',
    description: 'Manage background commands. poll and wait give new output; write sends data to stdin.',
    parameters: z.object({
      action: z.enum(['list', 'poll', 'wait', 'write', 'kill']),
      id: z.string().optional(),
      data: z.string().optional(),
      timeout,
    }),
    subject: ({ action, id }) => (id ? `${action} ${id}` : action),
  }),
  execute_code: tool({
    toolset: 'code_execution',
    effect: 'write',
    action: ({ code }) => ({ kind: 'code', code }),
    offeredTo: NO_SUBAGENT,
    usesBackend: true,
    inHandoff: true,
    description:
      "Run a Python (default) or JavaScript program in the shell's directory. Print what you need.",
    parameters: z.object({ code: z.string().min(1), language: z.enum(['python', 'javascript']).optional() }),
    subject: ({ code }) => code.trim(),
  }),
};
