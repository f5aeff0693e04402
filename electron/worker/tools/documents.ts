// What the file tools do with a file that is not plain text. Its bytes come through the backend, so through the sandbox.
import type { Convert } from '#files/documents/converter.ts';
import { DOCUMENT_LIMITS } from '#shared/documents.ts';
import { MEGABYTE } from '#shared/workspace.ts';
import { sizeOfFile } from './text-file.ts';
import type { ToolContext } from './tool.ts';

export async function converting<T>(
  { signal }: ToolContext,
  work: (convert: Convert) => Promise<T>,
): Promise<T> {
  const { withConverter } = await import('#files/documents/converter.ts');
  return withConverter({ workerEntry: process.argv[1] as string, signal }, work);
}

export async function documentBytes({ backend }: ToolContext, path: string): Promise<Buffer> {
  const size = sizeOfFile(path, await backend.files.stat(path));
  const { fileBytes } = DOCUMENT_LIMITS;
  if (size > fileBytes)
    throw new Error(
      `${path} is larger than ${fileBytes / MEGABYTE} MB, the limit for a document or an image.`,
    );
  return backend.files.read(path, fileBytes);
}
