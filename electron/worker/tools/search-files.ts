import type { SearchQuery } from '#backends/backend.ts';
import type { ToolResult } from '#shared/session.ts';
import { clipEnd } from './clip.ts';
import { finishJob } from './deadline.ts';
import { searchAsText } from './search-decoded.ts';
import type { Args, ToolContext } from './tool.ts';

const RESULTS = 200;
const RESULT_CHARACTERS = 400;
/** The search is stopped here, which is well past what can be shown. */
const OUTPUT_BYTES = 256 * 1024;

export async function searchFiles(args: Args<'search_files'>, context: ToolContext): Promise<ToolResult> {
  const { backend, settings, signal } = context;
  const path = await backend.resolve(args.path ?? '.');
  const info = await backend.files.stat(path);
  if (!info) throw new Error(`There is no file or folder ${path}.`);
  if (info.kind === 'special')
    throw new Error(`${path} is a pipe, socket or device, which cannot be searched.`);

  let isStopped = false;
  async function search(query: SearchQuery): Promise<Buffer> {
    if (signal.aborted) return Buffer.alloc(0);
    const chunks: Buffer[] = [];
    let size = 0;
    const job = await backend.search(query, (chunk) => {
      if (size > OUTPUT_BYTES) return job.stop();
      chunks.push(chunk);
      size += chunk.length;
    });
    const end = await finishJob(job, settings.timeout, signal);
    isStopped ||= end.kind === 'stopped';
    const output = Buffer.concat(chunks);
    // Every result starts with the path. Files that could not be read also fail the search, but silently.
    if (end.kind === 'exited' && end.code > 1 && size > 0 && !output.toString().startsWith(query.path))
      throw new Error(output.toString().trim());
    return output;
  }

  const query = queryOf(args, path);
  const { lines: found, passedOver } = await searchAsText(backend, query, await search(query), search);
  const here = `${await backend.resolve('.')}/`;
  const shown = found
    .toSorted(new Intl.Collator('en', { numeric: true }).compare)
    .slice(0, RESULTS)
    .map((line) => clipEnd(line.startsWith(here) ? line.slice(here.length) : line, RESULT_CHARACTERS));
  const display = { kind: 'lines', count: shown.length } as const;
  if (found.length > RESULTS)
    shown.push(`[Only ${RESULTS} results are shown. Narrow the pattern or the path.]`);
  else if (isStopped) shown.push('[The search was stopped before it finished. Narrow the path.]');
  if (passedOver > 0)
    shown.push(
      `[Files that are not UTF-8 and were searched only as bytes: ${passedOver}. Matches in them may be missing or garbled.]`,
    );
  return { text: shown.join('\n') || `No matches in ${path}.`, display };
}

function queryOf({ pattern, target, file_glob }: Args<'search_files'>, path: string): SearchQuery {
  if (target !== 'files') return { path, pattern, glob: file_glob || undefined };
  // A bare word is taken as part of a name.
  return { path, glob: /[*?[{/]/.test(pattern) ? pattern : `*${pattern}*` };
}
