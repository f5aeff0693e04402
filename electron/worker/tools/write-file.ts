import type { Backend } from '#backends/backend.ts';
import { decodeText, REPLACEMENT, UTF8 } from '#files/text.ts';
import type { ToolResult } from '#shared/session.ts';
import { diffDisplay } from './diff.ts';
import { encodedFor, FILE_BYTES, sizeOfFile, undecodable, withFile } from './text-file.ts';
import type { Args, ToolContext } from './tool.ts';

/** A file that is there keeps its encoding and its BOM, which read_file does not show. */
export async function writeFile(args: Args<'write_file'>, { backend }: ToolContext): Promise<ToolResult> {
  const path = await backend.resolve(args.path);
  return withFile(path, () => replaceFile(backend, path, args.content));
}

async function replaceFile(backend: Backend, path: string, wanted: string): Promise<ToolResult> {
  const info = await backend.files.stat(path);
  const size = info ? sizeOfFile(path, info) : 0;
  const isCut = size > FILE_BYTES;
  const before = decodeText(size > 0 ? await backend.files.read(path, FILE_BYTES) : Buffer.alloc(0), {
    isCut,
  });
  if (wanted.includes(REPLACEMENT) && before?.encoding !== UTF8.encoding) {
    const cause = before ? `${path} is in ${before.encoding}.` : undecodable(path);
    throw new Error(
      `${cause} Writing ${REPLACEMENT} over it would destroy text, so nothing was written. ` +
        (before ? 'Read it again with read_file.' : 'Edit or convert it with the terminal.'),
    );
  }
  const form = before ?? UTF8;
  const after = form.bom && wanted.startsWith(form.bom) ? wanted.slice(form.bom.length) : wanted;
  const content = encodedFor(path, after, form);
  await backend.files.write(path, content);

  const kept =
    form.bom || form.encoding !== UTF8.encoding
      ? `, still in ${form.encoding}${form.bom && ' with a BOM'}`
      : '';
  const text = `${info ? 'Overwrote' : 'Created'} ${path} (${content.length} bytes${kept}).`;
  return before && !isCut ? { text, display: await diffDisplay(path, before.text, after) } : { text };
}
