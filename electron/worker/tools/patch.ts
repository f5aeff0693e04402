import type { Backend } from '#backends/backend.ts';
import { decodeText, isBinary, isExact } from '#files/text.ts';
import type { ToolResult } from '#shared/session.ts';
import { clipEnd } from './clip.ts';
import { diffDisplay } from './diff.ts';
import { encodedFor, FILE_BYTES, FILE_LIMIT, sizeOfFile, undecodable, withFile } from './text-file.ts';
import type { Args, ToolContext } from './tool.ts';
import { isWrittenAsDocument } from './write-document.ts';

const HINT_LINES = 12;

interface Match {
  start: number;
  end: number;
}

/** Only the matched text is rewritten, so a BOM and every other line's ending stay as they were. */
export async function patch(args: Args<'patch'>, { backend }: ToolContext): Promise<ToolResult> {
  const path = await backend.resolve(args.path);
  return withFile(path, () => patchFile(backend, path, args));
}

async function patchFile(backend: Backend, path: string, args: Args<'patch'>): Promise<ToolResult> {
  const size = sizeOfFile(path, await backend.files.stat(path));
  if (isWrittenAsDocument(path))
    throw new Error(
      `${path} cannot be patched. write_file makes it anew, without its present formatting, so give a person's file a new name. To keep the formatting, use a program in the terminal.`,
    );
  if (size > FILE_BYTES) throw new Error(`${path} is over ${FILE_LIMIT}. Edit it with the terminal.`);
  const content = await backend.files.read(path, FILE_BYTES);
  const decoded = decodeText(content);
  if (isBinary(decoded) || !isExact(decoded, content)) {
    const cause = isBinary(decoded) ? `${path} is a binary file.` : undecodable(path);
    throw new Error(`${cause} A patch could corrupt it. Edit or convert it with the terminal.`);
  }

  const before = decoded.bom + decoded.text;
  const matches = findMatches(before, withoutBom(args.old_string));
  if (matches.length === 0) throw new Error(`old_string is not in ${path}. ${hint(before, args.old_string)}`);
  if (matches.length > 1 && !args.replace_all) {
    const lines = matches.slice(0, 10).map(({ start }) => before.slice(0, start).split('\n').length);
    throw new Error(
      `old_string is in ${path} ${matches.length} times, at lines ${lines.join(', ')}${matches.length > 10 ? ', …' : ''}. ` +
        'Include more of the text around it, or set replace_all.',
    );
  }

  const after = replaceMatches(before, matches, withoutBom(args.new_string));
  if (after === before) throw new Error('new_string is the same as old_string, so nothing changed.');
  await backend.files.write(path, encodedFor(path, after, decoded.encoding));
  return {
    text: `Patched ${path} (${matches.length === 1 ? '1 place' : `${matches.length} places`}).`,
    display: await diffDisplay(path, before, after),
  };
}

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** A BOM that the model copied along with the first line is no part of the change. */
const withoutBom = (text: string): string => text.replace(/^\uFEFF(?=.)/s, '');

/** Compares with line ends normalised, and gives positions in the text as it is. */
function findMatches(text: string, wanted: string): Match[] {
  const haystack = withLf(text);
  const needle = withLf(wanted.toWellFormed());
  let normalised = 0;
  let original = 0;
  const advanceTo = (position: number): number => {
    for (; normalised < position; normalised++) original += text.startsWith('\r\n', original) ? 2 : 1;
    return original;
  };
  const matches: Match[] = [];
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + needle.length)) {
    matches.push({ start: advanceTo(at), end: advanceTo(at + needle.length) });
  }
  return matches;
}

/** New lines end as the line that they go into does. */
function replaceMatches(text: string, matches: Match[], replacement: string): string {
  const lines = withLf(replacement).split('\n');
  const lastBreak = text.lastIndexOf('\n');
  let result = '';
  let done = 0;
  let lineBreak = -1;
  for (const { start, end } of matches) {
    if (lineBreak < start) lineBreak = start > lastBreak ? lastBreak : text.indexOf('\n', start);
    result += text.slice(done, start) + lines.join(text[lineBreak - 1] === '\r' ? '\r\n' : '\n');
    done = end;
  }
  return result + text.slice(done);
}

/** Shows the place where most of the wanted lines are found, white space aside. */
function hint(text: string, wanted: string): string {
  const squeeze = (line: string): string => line.replaceAll(/\s/g, '');
  const lines = withLf(text).split('\n');
  const squeezed = lines.map(squeeze);
  const sought = wanted.trim().split('\n').slice(0, HINT_LINES).map(squeeze);
  let best = { at: 0, score: 0 };
  for (let at = 0; at < lines.length; at++) {
    const score = sought.reduce(
      (sum, line, i) => sum + (squeezed[at + i]?.includes(line) ? line.length : 0),
      0,
    );
    if (score > best.score) best = { at, score };
  }
  if (best.score === 0) return 'Read the file again and copy the text exactly.';
  const shown = lines
    .slice(best.at, best.at + sought.length)
    .map((line, i) => `${best.at + i + 1}\t${clipEnd(line, 300)}`);
  return `The closest text is below. Copy it exactly, with its white space:\n${shown.join('\n')}`;
}
