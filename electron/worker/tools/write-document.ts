import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { Convert } from '#files/documents/converter.ts';
import { extensionOf } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import { converting, documentBytes } from './documents.ts';
import { sizeOfFile, withFile } from './text-file.ts';
import type { Args, ToolContext } from './tool.ts';

/** A picture's path may be meant from the document's folder or from the shell's. */
async function pictureAt(context: ToolContext, document: string, address: string): Promise<Buffer> {
  const { backend } = context;
  const given = [address, unescape(address)];
  for (const candidate of [...given.map((it) => posix.resolve(posix.dirname(document), it)), ...given]) {
    const path = await backend.resolve(candidate);
    if (await backend.files.stat(path)) return documentBytes(context, path);
  }
  throw new Error(
    `Nothing was written: there is no picture ${address.slice(0, 200)}. Save it as a file, and give that file's path.`,
  );
}

async function docxOf(
  context: ToolContext,
  convert: Convert,
  path: string,
  markdown: string,
): Promise<Buffer> {
  const pictures = new Map<string, Buffer>();
  for (const address of await convert('picturesIn', path, markdown))
    pictures.set(address, await pictureAt(context, path, address));
  return convert('makeDocx', path, markdown, pictures);
}

export const isWrittenAsDocument = (path: string): boolean => ['docx', 'xlsx'].includes(extensionOf(path));

export async function writeDocument(args: Args<'write_document'>, context: ToolContext): Promise<ToolResult> {
  const { backend } = context;
  const path = await backend.resolve(args.path);
  if (!isWrittenAsDocument(path))
    throw new Error('Only a .docx or an .xlsx can be made. End the path in one.');
  // With zod, which a worker's start does without.
  const { sheetsIn } = await import('./given-sheets.ts');
  const content = await converting(context, (convert) => {
    if (extensionOf(path) === 'xlsx') return convert('makeXlsx', path, sheetsIn(args));
    if (args.content === undefined) throw new Error('A .docx is made from Markdown, given as content.');
    return docxOf(context, convert, path, args.content);
  });
  return withFile(path, async () => {
    const info = await backend.files.stat(path);
    if (info) sizeOfFile(path, info);
    await backend.files.write(path, content);
    return { text: `${info ? 'Overwrote' : 'Created'} ${path} (${content.length} bytes).` };
  });
}
