import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import ssh2, { type SFTPWrapper, type Stats } from 'ssh2';
import type { Files } from '../backend.ts';

/** Each piece costs a round trip. */
const PIECE_BYTES = 256 * 1024;

/** Writing is left to the shell, because SFTP would leave half a file after a drop. */
export function sftpFiles(sftp: SFTPWrapper): Omit<Files, 'write'> {
  const named = (path: string) => (error: Error) => {
    throw new Error(`${path}: ${error.message}`);
  };

  const stat = (path: string): Promise<Stats | null> =>
    promisify(sftp.stat.bind(sftp))(path).catch((error: Error & { code?: number }) =>
      error.code === ssh2.utils.sftp.STATUS_CODE.NO_SUCH_FILE ? null : named(path)(error),
    );

  return {
    async stat(path) {
      const info = await stat(path);
      if (!info) return null;
      if (info.isFile()) return { kind: 'file', size: info.size };
      return { kind: info.isDirectory() ? 'folder' : 'special' };
    },

    read(path, limit) {
      const stream = sftp.createReadStream(path, { start: 0, end: limit - 1, highWaterMark: PIECE_BYTES });
      // The file is closed after its last byte has been handed over, and by then the connection may be gone.
      stream.on('error', () => {});
      return buffer(stream).catch(named(path));
    },

    async list(path) {
      const entries = await promisify(sftp.readdir.bind(sftp))(path).catch(named(path));
      return entries.map(({ filename, attrs }) => (attrs.isDirectory() ? `${filename}/` : filename));
    },
  };
}
