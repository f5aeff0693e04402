// A real disk that fills up: a tmpfs, which only root can mount.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MAY_SKIP } from '#test/backends/support/engines.ts';

/** For `skipIf`. The trial mount is in a namespace of its own, and goes with it. */
export const NO_SMALL_DISK =
  MAY_SKIP && spawnSync('unshare', ['-m', 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()]).status !== 0;

export interface SmallDisk {
  /** An empty folder on the disk. */
  path: string;
  /** Fills the disk until this many bytes are free, to the nearest 4 kB page. */
  leave(bytes: number): void;
  /** Gives back what `leave` took. */
  free(): void;
  unmount(): void;
}

export function mountSmallDisk(megabytes = 8): SmallDisk {
  const root = mkdtempSync(join(tmpdir(), 'troupe-disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', root]);
  const filler = join(root, 'filler');
  const free = (): void => rmSync(filler, { force: true });
  return {
    path: mkdtempSync(join(root, 'folder-')),
    free,
    unmount() {
      execFileSync('umount', ['--lazy', root]);
      rmdirSync(root);
    },
    leave(bytes) {
      free();
      const { bavail, bsize } = statfsSync(root);
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - bytes)));
    },
  };
}
