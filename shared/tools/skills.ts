import { z } from 'zod';
import { EVERY_RUN, noAction, tool } from './declare.ts';

const name = z.string().min(1);

/** In the worker, since it brings a skill's scripts to the backend. */
export const skillViewTools = {
  skill_view: tool({
    toolset: 'skills',
    effect: 'read',
    action: noAction,
    offeredTo: EVERY_RUN,
    staysInContext: true,
    description: "Read a skill's instructions, or one of its files.",
    parameters: z.object({
      name,
      file_path: z.string().optional(),
      offset: z.int().nonnegative().optional(),
    }),
    subject: (args) => [args.name, args.file_path].filter(Boolean).join('/'),
  }),
};

export const skillTools = {
  skills_list: tool({
    toolset: 'skills',
    effect: 'read',
    action: noAction,
    offeredTo: EVERY_RUN,
    description: 'List your skills.',
    parameters: z.object({}),
  }),
  skill_manage: tool({
    toolset: 'skills',
    effect: 'write',
    action: noAction,
    offeredTo: EVERY_RUN,
    writtenText: (args) => [args.content, args.new_string],
    description:
      'Save a procedure worth repeating as a skill, or mend one that proved wrong. ' +
      'content is the whole file; SKILL.md opens with YAML front matter: name, description.',
    parameters: z.object({
      action: z.enum(['create', 'edit', 'patch', 'delete', 'write_file', 'remove_file']),
      name,
      content: z.string().optional(),
      file_path: z.string().optional().describe('Such as scripts/run.sh'),
      old_string: z.string().optional(),
      new_string: z.string().optional(),
    }),
    subject: (args) => args.name,
  }),
};
