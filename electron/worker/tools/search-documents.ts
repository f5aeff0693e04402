// The part of a search that ripgrep cannot do: the text inside PDFs, office files and notebooks.
import { phraseOf } from '#shared/refusal.ts';
import { converting, documentBytes } from './documents.ts';
import type { ToolContext } from './tool.ts';

/** No further document is begun after this long. */
const PATIENCE_MS = 20_000;
const MOST_FAULTS = 5;

/** Ripgrep's way to set flags and to name a script is not JavaScript's. */
function expressionOf(pattern: string): RegExp | undefined {
  const [, flags = '', rest = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  const scripts = rest.replaceAll(/(?<=\\[pP]\{)(?=[A-Z][a-z]{2,}\})/g, 'Script=');
  for (const [source, mode] of [
    [rest, 'u'],
    [scripts, 'u'],
    [rest, ''],
  ] as const) {
    try {
      return new RegExp(source, flags + mode);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** `found` is as ripgrep prints it. `notes` say what was not searched, so that no match is not taken for none. */
export async function searchDocuments(
  context: ToolContext,
  paths: string[],
  pattern: string,
  most: number,
): Promise<{ found: string[]; notes: string[] }> {
  if (paths.length === 0) return { found: [], notes: [] };
  const expression = expressionOf(pattern);
  if (!expression) return { found: [], notes: ['[Documents were not searched. Use a plainer pattern.]'] };
  const until = Date.now() + PATIENCE_MS;
  return converting(context, async (convert) => {
    const [found, faults]: [string[], string[]] = [[], []];
    const left = paths.toSorted();
    while (left.length > 0 && found.length < most && Date.now() < until && !context.signal.aborted) {
      const path = left.shift() as string;
      try {
        const lines = await convert('search', path, await documentBytes(context, path), expression, most);
        found.push(...lines.map((line) => `${path}:${line}`));
      } catch (error) {
        faults.push(`[Not searched: ${phraseOf(error).en}]`);
      }
    }
    const notes = faults.slice(0, MOST_FAULTS);
    const skipped = left.length + faults.length - notes.length;
    if (skipped > 0)
      notes.push(`[${skipped} more documents were not searched. Narrow the path or file_glob.]`);
    return { found, notes };
  });
}
