import { z } from 'zod';
import { CELL_SYNTAX } from '../documents.ts';
import { EVERY_RUN, exceptReviews, noAction, NO_SUBAGENT, tool } from './declare.ts';

const path = z.string().min(1);

const ASKS_FOR_DOCUMENT =
  /docx|xlsx|\b(excel|spreadsheet|workbook|word (doc|file|report))|表格|工作簿|word ?(文[档件]|报告)/i;

const partOfFile = z.object({
  path,
  offset: z.int().min(0).optional().describe('First line, row or PDF page, from 1'),
  limit: z.int().positive().optional(),
  sheet: z.string().optional(),
  image: z.coerce.string<string>().optional().describe('A PDF page to see'),
});

export const fileTools = {
  read_attachment: tool({
    toolset: 'task',
    inPlaceOf: 'file',
    effect: 'read',
    action: noAction,
    offeredTo: NO_SUBAGENT,
    description:
      "Read a file or image that you were handed: an attachment, a task's result, your goal's folder.",
    parameters: partOfFile,
    subject: (args) => args.path,
  }),
  read_file: tool({
    toolset: 'file',
    effect: 'read',
    action: (args) => ({ kind: 'file', access: 'read', path: args.path }),
    offeredTo: EVERY_RUN,
    forLeads: true,
    usesBackend: true,
    description: 'Read text, PDF, Office files, notebooks and images.',
    parameters: partOfFile,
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
    description: 'Create or overwrite a file, making its folders. Also .docx (from Markdown) and .xlsx.',
    parameters: z.object({ path, content: z.string() }),
    subject: (args) => args.path,
  }),
  write_document: tool({
    toolset: 'file',
    effect: 'write',
    action: (args) => ({ kind: 'file', access: 'write', path: args.path }),
    offeredTo: EVERY_RUN,
    listedFor: (kind, opening) => exceptReviews(kind) && ASKS_FOR_DOCUMENT.test(opening),
    usesBackend: true,
    inHandoff: true,
    writtenText: ({ content, sheets }) => [content, JSON.stringify(sheets)],
    description: `Make a .docx from content (Markdown, with tables and ![alt](path) images, SVG too), or an .xlsx from sheets. ${CELL_SYNTAX}`,
    parameters: z.object({
      path,
      content: z.string().optional(),
      sheets: z.array(z.object({ name: z.string(), rows: z.array(z.array(z.unknown())) })).optional(),
    }),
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
