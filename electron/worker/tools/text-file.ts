import type { FileInfo } from '#backends/backend.ts';
import { encodeText } from '#files/text.ts';

/** The most of one file that a tool holds in memory. */
export const FILE_BYTES = 8 * 1024 * 1024;
export const FILE_LIMIT = '8 MiB';

/** The size of a regular file. Anything else is refused with what it is. */
export function sizeOfFile(path: string, info: FileInfo | null): number {
  if (!info) throw new Error(`There is no file ${path}. Look for it with search_files.`);
  if (info.kind === 'folder') throw new Error(`${path} is a folder. Name a file in it.`);
  if (info.kind === 'special')
    throw new Error(`${path} is a pipe, socket or device. Use the terminal for it.`);
  return info.size;
}

/** Subagents and chats share a worker. Without this, two edits of one file would start from the same text. */
export const withFile = <T>(path: string, edit: () => Promise<T>): Promise<T> =>
  navigator.locks.request(path, edit);

export const undecodable = (path: string): string =>
  `${path} cannot be decoded: it is damaged, or in an unknown or mixed encoding.`;

/** The bytes of a file's new text, in the encoding that the file has. */
export function encodedFor(path: string, text: string, encoding: string): Buffer {
  const bytes = encodeText(text, encoding);
  if (bytes) return bytes;
  const lacking = new Set(text).values().find((character) => !encodeText(character, encoding));
  throw new Error(
    `${path} is in ${encoding}, which has no ${JSON.stringify(lacking)}, so nothing was written. ` +
      'Do without such characters or, if the file may change its encoding, first convert it to UTF-8 with iconv.',
  );
}
