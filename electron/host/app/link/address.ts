// Where a home's host listens. The socket is always in a folder that only this OS user can enter.
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import { runFolder } from '#host/base/storage/file-lock.ts';

/** A Unix socket's path must fit in 104 bytes on macOS. */
const LONGEST_SOCKET_PATH = 100;

const addressFile = (home: string): string => join(runFolder(home), 'address');

export const readAddress = (home: string): Promise<string> => readFile(addressFile(home), 'utf8');

/** Chooses an address and makes it known. Only the holder of the lock may. */
export function publishAddress(home: string): { address: string; withdraw(): void } {
  chmodSync(runFolder(home), 0o700);
  let address = join(runFolder(home), 'host.sock');
  let leftover = address;
  rmSync(address, { force: true });
  if (process.platform === 'win32') {
    address = String.raw`\\.\pipe\troupe-${randomUUID()}`;
  } else if (Buffer.byteLength(address) > LONGEST_SOCKET_PATH) {
    leftover = mkdtempSync(join(tmpdir(), 'troupe-'));
    address = join(leftover, 'host.sock');
  }
  writeWholeSync(addressFile(home), address, { flush: false });
  return {
    address,
    withdraw() {
      for (const path of [addressFile(home), leftover]) rmSync(path, { recursive: true, force: true });
    },
  };
}
