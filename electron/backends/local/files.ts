import { createReadStream } from 'node:fs';
import { access, constants, mkdir, readdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { writeWhole } from '#files/write.ts';
import type { Files } from '../backend.ts';

function nullIfMissing(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
  throw error;
}

export const localFiles: Files = {
  async stat(path) {
    const info = await stat(path).catch(nullIfMissing);
    if (!info) return null;
    if (info.isFile()) return { kind: 'file', size: info.size };
    return { kind: info.isDirectory() ? 'folder' : 'special' };
  },

  read: (path, limit) => buffer(createReadStream(path, { end: limit - 1 })),

  async write(path, content) {
    await mkdir(dirname(path), { recursive: true });
    // An atomic write replaces the file, and so would get past its being read-only.
    await access(path, constants.W_OK).catch(nullIfMissing);
    await writeWhole(path, content);
  },

  async list(path) {
    const entries = await readdir(path, { withFileTypes: true });
    return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
  },
};
