import type { ToolResult } from '#shared/session.ts';
import { diffDisplay } from './diff.ts';
import { FILE_BYTES, isBinary, sizeOfFile } from './text-file.ts';
import type { Args, ToolContext } from './tool.ts';

export async function writeFile(args: Args<'write_file'>, { backend }: ToolContext): Promise<ToolResult> {
  const path = await backend.resolve(args.path);
  const info = await backend.files.stat(path);
  const size = info ? sizeOfFile(path, info) : 0;
  const before = size > 0 ? await backend.files.read(path, FILE_BYTES) : Buffer.alloc(0);
  const content = Buffer.from(args.content);
  await backend.files.write(path, content);

  const text = `${info ? 'Overwrote' : 'Created'} ${path} (${content.length} bytes).`;
  if (size > FILE_BYTES || isBinary(before)) return { text };
  return { text, display: await diffDisplay(path, before.toString(), args.content) };
}
