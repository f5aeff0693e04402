import { z } from 'zod';
import { tool } from './declare.ts';

const path = z.string().min(1);

export const fileTools = {
  read_file: tool({
    toolset: 'file',
    description: 'Read a text file, with line numbers.',
    parameters: z.object({
      path,
      offset: z.int().min(0).optional().describe('First line, from 1'),
      limit: z.int().positive().optional().describe('Lines'),
    }),
    reads: true,
    subject: (args) => args.path,
  }),
  write_file: tool({
    toolset: 'file',
    description: 'Create or overwrite a file, making its folders.',
    parameters: z.object({ path, content: z.string() }),
    subject: (args) => args.path,
  }),
  patch: tool({
    toolset: 'file',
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
    description: 'Search file contents by regex, or (target: files) file names by glob.',
    parameters: z.object({
      pattern: z.string().min(1),
      target: z.enum(['content', 'files']).optional(),
      path: z.string().optional(),
      file_glob: z.string().optional(),
    }),
    reads: true,
    subject: ({ pattern }) => pattern,
  }),
};
