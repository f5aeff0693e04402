// The packer's thread. For a small file, a blocking call takes a fraction of the time that an awaited one does.
import { hash } from 'node:crypto';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { takeAsarForFile } from '#files/plain-asar.ts';
import type { Batch, Hashes } from './packer.ts';

/** A link or a pipe may have taken a file's place since it was listed. */
const PLAINLY = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

function readInto(buffer: Buffer, file: string | Uint8Array, at: number, size: number): string | null {
  let fd: number | undefined;
  try {
    fd = openSync(typeof file === 'string' ? file : Buffer.from(file), PLAINLY);
    // One byte more shows that it has grown.
    return readSync(fd, buffer, at, size + 1, 0) === size
      ? hash('sha256', buffer.subarray(at, at + size))
      : null;
  } catch {
    return null;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

takeAsarForFile();

let buffer = Buffer.alloc(0);

parentPort?.on('message', ({ files, sizes, at }: Batch) => {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (buffer.length <= total) buffer = Buffer.alloc(2 * total + 1);
  let end = 0;
  const hashes: Hashes = sizes.map((size, index) =>
    readInto(buffer, files[index] as string | Uint8Array, (end += size) - size, size),
  );
  for (let done = 0; done < total;)
    done += writeSync(workerData as number, buffer, done, total - done, at + done);
  parentPort?.postMessage(hashes, []);
});
