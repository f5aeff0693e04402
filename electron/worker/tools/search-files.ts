import type { SearchQuery } from '#backends/backend.ts';
import { REPLACEMENT } from '#files/text.ts';
import { SEARCHED_EXTENSIONS } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import { clipEnd } from './clip.ts';
import { finishJob } from './deadline.ts';
import { searchDocuments } from './search-documents.ts';
import type { Args, ToolContext } from './tool.ts';

const RESULTS = 200;
const RESULT_CHARACTERS = 400;
/** The search is stopped here, which is well past what can be shown. */
const OUTPUT_BYTES = 256 * 1024;

export async function searchFiles(args: Args<'search_files'>, context: ToolContext): Promise<ToolResult> {
  const { backend } = context;
  const path = await backend.resolve(args.path ?? '.');
  const info = await backend.files.stat(path);
  if (!info) throw new Error(`There is no file or folder ${path}.`);
  if (info.kind === 'special')
    throw new Error(`${path} is a pipe, socket or device, which cannot be searched.`);

  const query = queryOf(args, path);
  const { pattern, glob } = query;
  const [plain, listed] = await Promise.all([
    run(query, context),
    pattern === undefined ? null : run({ path, glob, extensions: SEARCHED_EXTENSIONS }, context),
  ]);
  const documents = listed?.lines ?? [];
  const inside = await searchDocuments(context, documents, args.pattern, RESULTS + 1);
  // What ripgrep finds in a document is its source, which read_file does not show.
  const inText = plain.lines.filter((line) => !documents.some((it) => line.startsWith(`${it}:`)));
  const found = [...inText, ...inside.found];

  const here = `${await backend.resolve('.')}/`;
  const shown = found
    .toSorted(new Intl.Collator('en', { numeric: true }).compare)
    .slice(0, RESULTS)
    .map((line) => clipEnd(line.startsWith(here) ? line.slice(here.length) : line, RESULT_CHARACTERS));
  const display = { kind: 'lines', count: shown.length } as const;
  if (found.length > RESULTS)
    shown.push(`[Only ${RESULTS} results are shown. Narrow the pattern or the path.]`);
  else if (plain.stopped || listed?.stopped)
    shown.push('[The search was stopped before it finished. Narrow the path.]');
  if (shown.some((line) => line.includes(REPLACEMENT)))
    shown.push(`[Each ${REPLACEMENT} stands for text that is not UTF-8. read_file decodes such a file.]`);
  const caveat = /\P{ASCII}/u.test(args.pattern) ? ' Text that is not Unicode matches only ASCII.' : '';
  return {
    text: [shown.join('\n') || `No matches in ${path}.${caveat}`, ...inside.notes].join('\n'),
    display,
  };
}

async function run(
  query: SearchQuery,
  { backend, settings, signal }: ToolContext,
): Promise<{ lines: string[]; stopped: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  const job = await backend.search(query, (chunk) => {
    if (size > OUTPUT_BYTES) return job.stop();
    chunks.push(chunk);
    size += chunk.length;
  });
  const end = await finishJob(job, settings.timeout, signal);
  const output = Buffer.concat(chunks).toString();
  // Every result starts with the path. Files that could not be read also fail the search, but silently.
  if (end.kind === 'exited' && end.code > 1 && output && !output.startsWith(query.path))
    throw new Error(output.trim());
  // What follows the last line end is nothing, or a result that the stop cut short.
  return { lines: output.split(/\r?\n/).slice(0, -1), stopped: end.kind === 'stopped' };
}

function queryOf({ pattern, target, file_glob }: Args<'search_files'>, path: string): SearchQuery {
  if (target !== 'files') return { path, pattern, glob: file_glob || undefined };
  // A bare word is taken as part of a name.
  return { path, glob: /[*?[{/]/.test(pattern) ? pattern : `*${pattern}*` };
}
