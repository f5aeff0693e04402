import { z } from 'zod';
import { EVERY_RUN, tool } from './declare.ts';

const path = z.string().min(1);

export const fileTools = {
  read_file: tool({
    toolset: 'file',
    effect: 'read',
    action: (args) => ({ kind: 'file', access: 'read', path: args.path }),
    offeredTo: EVERY_RUN,
    forLeads: true,
    usesBackend: true,
    description: 'Read a text file, with line numbers.',
    parameters: z.object({
      path,
      offset: z.int().min(0).optional().describe('First line, from 1'),
      limit: z.int().positive().optional().describe('Lines'),
    }),
    subject: (args) => args.path,
  }),
  write_file: tool({
    toolset: 'file',
    effect: 'write',
    action: (args) => ({ kind: 'file', access: 'write', path: args.path }),
    offeredTo: EVERY_RUN,
    usesBackend: true,
    inHandoff: true,
    writtenText: ({ content }) => [content],
    description: 'Create or overwrite a file, making its folders.',
    parameters: z.object({ path, content: z.string() }),
    subject: (args) => args.path,
  }),
  patch: tool({
    toolset: 'file',
    effect: 'write',
    action: (args) => ({ kind: 'file', access: 'write', path: args.path }),
    offeredTo: EVERY_RUN,
    usesBackend: true,
    inHandoff: true,
    writtenText: (args) => [args.old_string, args.new_string],
    description: 'Replace exact text in a file. old_string must be unique unless replace_all is set.',
    parameters: z.object({
      path,
      old_string: z.string().min(1),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
    }),
    subject: (args) => args.path,
  }),
  search_files: tool({
    toolset: 'file',
    effect: 'read',
    action: (args) => ({ kind: 'file', access: 'read', path: args.path ?? '.' }),
    offeredTo: EVERY_RUN,
    forLeads: true,
    usesBackend: true,
    description: 'Search file contents by regex, or (target: files) file names by glob.',
    parameters: z.object({
      pattern: z.string().min(1),
      target: z.enum(['content', 'files']).optional(),
      path: z.string().optional(),
      file_glob: z.string().optional(),
    }),
    subject: ({ pattern }) => pattern,
  }),
};
