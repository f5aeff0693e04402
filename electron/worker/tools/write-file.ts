import type { Backend } from '#backends/backend.ts';
import { decodeText, exactText, isBinary, REPLACEMENT, UTF8 } from '#files/text.ts';
import { documentKindOf, extensionOf } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import { diffDisplay } from './diff.ts';
import { encodedFor, FILE_BYTES, sizeOfFile, undecodable, withFile } from './text-file.ts';
import type { Args, ToolContext } from './tool.ts';
import { isWrittenAsDocument, writeDocument } from './write-document.ts';

/** An .xls is often a table of text in disguise, and a PDF can be written by hand. */
const isNeverText = ({ path, content }: Args<'write_file'>): boolean =>
  ['pdf', 'prose', 'sheets'].includes(documentKindOf(path) ?? '') &&
  extensionOf(path) !== 'xls' &&
  !content.startsWith('%PDF');

/** A file that is there keeps its encoding and its BOM, which read_file does not show. */
export async function writeFile(args: Args<'write_file'>, context: ToolContext): Promise<ToolResult> {
  // As text it would be a file that no program opens.
  if (isWrittenAsDocument(args.path)) return writeDocument(args, context);
  if (isNeverText(args))
    throw new Error(
      `Nothing was written: no program would open text as ${args.path}. Troupe makes a .docx or an .xlsx. Other documents take a program in the terminal.`,
    );
  const { backend } = context;
  const path = await backend.resolve(args.path);
  return withFile(path, () => replaceFile(backend, path, args.content));
}

async function replaceFile(backend: Backend, path: string, wanted: string): Promise<ToolResult> {
  const info = await backend.files.stat(path);
  const size = info ? sizeOfFile(path, info) : 0;
  const isCut = size > FILE_BYTES;
  const old = size > 0 ? await backend.files.read(path, FILE_BYTES) : Buffer.alloc(0);
  const before = exactText(old, { isCut });
  if (!before && !isBinary(decodeText(old)))
    throw new Error(
      `${undecodable(path)} Nothing was written. Edit, convert or remove it with the terminal.`,
    );
  if (wanted.includes(REPLACEMENT) && before?.encoding !== UTF8)
    throw new Error(
      `${path} is not UTF-8. Writing ${REPLACEMENT} over it would destroy text, so nothing was written. Read it again with read_file.`,
    );
  const { encoding, bom } = before ?? { encoding: UTF8, bom: '' };
  const after = wanted.startsWith(bom) ? wanted.slice(bom.length) : wanted;
  const content = encodedFor(path, bom + after, encoding);
  await backend.files.write(path, content);

  const kept = bom || encoding !== UTF8 ? `, still in ${encoding}${bom && ' with a BOM'}` : '';
  const text = `${info ? 'Overwrote' : 'Created'} ${path} (${content.length} bytes${kept}).`;
  return before && !isCut ? { text, display: await diffDisplay(path, before.text, after) } : { text };
}
