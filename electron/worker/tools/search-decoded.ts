// A search compares bytes, so it misses or garbles text that is not UTF-8. Such files are searched again, decoded.
import { isUtf8 } from 'node:buffer';
import type { Backend, SearchQuery } from '#backends/backend.ts';
import { decodeText } from '#files/text.ts';
import { FILE_BYTES } from './text-file.ts';

const MOST_FILES = 50;

export interface Found {
  /** Each as `path:line:text`. */
  lines: string[];
  /** How many files that are not UTF-8 could not be searched as text. */
  passedOver: number;
}

/** What follows the last line end is nothing, or a result that a stop cut short. */
const linesOf = (output: Buffer): string[] => output.toString().split(/\r?\n/).slice(0, -1);

export async function searchAsText(
  backend: Backend,
  query: SearchQuery,
  output: Buffer,
  search: (query: SearchQuery) => Promise<Buffer>,
): Promise<Found> {
  let lines = linesOf(output);
  if (query.pattern === undefined) return { lines, passedOver: 0 };
  // A pattern in ASCII has found its lines in any encoding, and only those that came out garbled need another look.
  const isAscii = /^\p{ASCII}*$/u.test(query.pattern);
  if (isAscii && isUtf8(output)) return { lines, passedOver: 0 };
  const listed = linesOf(await search({ ...query, pattern: undefined, notUtf8: true }));
  const isFrom = (path: string, line: string): boolean => line.startsWith(`${path}:`);
  const paths = listed.filter((path) => !isAscii || lines.some((line) => isFrom(path, line)));

  let passedOver = paths.length;
  for (const path of paths.slice(0, MOST_FILES)) {
    const bytes = await backend.files.read(path, FILE_BYTES + 1).catch(() => null);
    const decoded = bytes && bytes.length <= FILE_BYTES && decodeText(bytes);
    if (!decoded) continue;
    const copy = await backend.writeTemporary('decoded', Buffer.from(decoded.text));
    const again = linesOf(await search({ path: copy, pattern: query.pattern }));
    lines = [
      ...lines.filter((line) => !isFrom(path, line)),
      ...again.map((line) => path + line.slice(copy.length)),
    ];
    passedOver -= 1;
  }
  return { lines, passedOver };
}
