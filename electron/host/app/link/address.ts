// Where a home's host listens. Each socket is in a folder that only this OS user can enter.
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import { addressFile, runFolder, type SocketName } from '#host/base/files/run-folder.ts';

/** A Unix socket's path must fit in 104 bytes on macOS. */
const LONGEST_SOCKET_PATH = 100;

export const readAddress = (home: string, socketName: SocketName = 'host'): Promise<string> =>
  readFile(addressFile(home, socketName), 'utf8');

/** Chooses an address and makes it known. Only the holder of the lock may. */
export function publishAddress(home: string, socketName: SocketName): { address: string; withdraw(): void } {
  chmodSync(runFolder(home), 0o700);
  let address = join(runFolder(home), `${socketName}.sock`);
  let leftover = address;
  rmSync(address, { force: true });
  if (process.platform === 'win32') {
    address = String.raw`\\.\pipe\troupe-${randomUUID()}`;
  } else if (Buffer.byteLength(address) > LONGEST_SOCKET_PATH) {
    leftover = mkdtempSync(join(tmpdir(), 'troupe-'));
    address = join(leftover, `${socketName}.sock`);
  }
  writeWholeSync(addressFile(home, socketName), address, { flush: false });
  return {
    address,
    withdraw() {
      for (const path of [addressFile(home, socketName), leftover])
        rmSync(path, { recursive: true, force: true });
    },
  };
}
