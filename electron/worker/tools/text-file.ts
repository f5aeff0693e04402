import type { FileInfo } from '#backends/backend.ts';

/** The most of one file that a tool holds in memory. */
export const FILE_BYTES = 8 * 1024 * 1024;
export const FILE_LIMIT = '8 MiB';

export const isBinary = (content: Buffer): boolean => content.subarray(0, 8000).includes(0);

/** The size of a regular file. Anything else is refused with what it is. */
export function sizeOfFile(path: string, info: FileInfo | null): number {
  if (!info) throw new Error(`There is no file ${path}. Look for it with search_files.`);
  if (info.kind === 'folder') throw new Error(`${path} is a folder. Name a file in it.`);
  if (info.kind === 'special')
    throw new Error(`${path} is a pipe, socket or device. Use the terminal for it.`);
  return info.size;
}
