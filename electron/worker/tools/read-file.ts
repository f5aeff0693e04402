import { decodeText, isBinary, isExact, UTF8 } from '#files/text.ts';
import { documentKindOf, extensionOf, type Part } from '#shared/documents.ts';
import { unwrap } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import { clipEnd } from './clip.ts';
import { converting, documentBytes } from './documents.ts';
import { FILE_BYTES, FILE_LIMIT, sizeOfFile, undecodable } from './text-file.ts';
import type { Args, ToolContext } from './tool.ts';

const PAGE_LINES = 2000;
const PAGE_CHARACTERS = 40_000;
const LINE_CHARACTERS = 2000;
const FOLDER_NAMES = 200;
/** Enough of a huge file to see what it is. */
const GLIMPSE_LINES = 50;

/** An SVG is text, unless it is asked for as an image. */
const isConverted = (path: string, { image }: Part): boolean =>
  Boolean(documentKindOf(path) ?? (image && extensionOf(path) === 'svg'));

export async function readFile(args: Args<'read_file'>, context: ToolContext): Promise<ToolResult> {
  const { backend } = context;
  const path = await backend.resolve(args.path);
  const info = await backend.files.stat(path);
  if (info?.kind === 'folder') return describeFolder(path, await backend.files.list(path));
  const size = sizeOfFile(path, info);
  if (size > 0 && isConverted(path, args))
    return readDocument(path, await documentBytes(context, path), args, context);
  return readText(path, size, await backend.files.read(path, FILE_BYTES), args);
}

/** The host decides what the agent was handed, and reads it. */
export async function readAttachment(
  args: Args<'read_attachment'>,
  context: ToolContext,
): Promise<ToolResult> {
  const { path } = args;
  const handed = unwrap(await context.host.readHanded(context.session, path));
  if ('names' in handed) return describeFolder(path, handed.names);
  const content = Buffer.from(handed.content);
  if (content.length > 0 && isConverted(path, args)) return readDocument(path, content, args, context);
  return readText(path, content.length, content.subarray(0, FILE_BYTES), args);
}

const readDocument = (path: string, content: Buffer, part: Part, context: ToolContext): Promise<ToolResult> =>
  converting(context, (convert) => convert('read', path, content, part));

function readText(path: string, size: number, content: Buffer, args: Part): ToolResult {
  const huge = size > FILE_BYTES;
  const decoded = decodeText(content, { isCut: huge });
  if (isBinary(decoded))
    return { text: `${path} is a binary file of ${size} bytes. Inspect it with the terminal.` };

  const lines = decoded.text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  if (lines.length === 0) return { text: `${path} is empty.`, display: { kind: 'lines', count: 0 } };

  const tooBig = `${path} has ${size} bytes, and only its first ${FILE_LIMIT} can be read here. Use search_files, or tail or sed in the terminal.`;
  const first = args.offset || 1;
  if (first > lines.length) throw new Error(huge ? tooBig : `${path} ends at line ${lines.length}.`);

  const page = numbered(lines, first, args.limit ?? (huge ? GLIMPSE_LINES : PAGE_LINES));
  const count = page.length;
  const next = first + count;
  if (huge) page.push(`[${tooBig}]`);
  else if (next <= lines.length)
    page.push(`[Lines ${first}-${next - 1} of ${lines.length}. Go on with offset ${next}.]`);
  if (extensionOf(path) === 'svg') page.push('[See it drawn with image: 1.]');
  if (!isExact(decoded, content))
    page.push(`[${undecodable(path)} Read as ${decoded.encoding}, some of it is garbled.]`);
  else if (decoded.encoding !== UTF8)
    page.push(`[Not UTF-8: read as ${decoded.encoding}, its likeliest encoding, which edits keep.]`);
  return { text: page.join('\n'), display: { kind: 'lines', count } };
}

function numbered(lines: string[], first: number, limit: number): string[] {
  const page: string[] = [];
  let room = PAGE_CHARACTERS;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    const shown = `${first + page.length}\t${clipEnd(line, LINE_CHARACTERS)}`;
    room -= shown.length + 1;
    if (room < 0) break;
    page.push(shown);
  }
  return page;
}

function describeFolder(path: string, names: string[]): ToolResult {
  if (names.length === 0) return { text: `${path} is an empty folder.` };
  const shown = names.toSorted().slice(0, FOLDER_NAMES);
  if (names.length > shown.length) shown.push(`[… and ${names.length - shown.length} more]`);
  return { text: `${path} is a folder, holding:\n${shown.join('\n')}` };
}
