import { onTestFinished } from 'vitest';
import { mountSmallDisk, type SmallDisk } from './tmpfs.ts';

export { NO_SMALL_DISK } from './tmpfs.ts';

/** Call it inside a test, which unmounts it at its end. */
export function smallDisk(megabytes?: number): SmallDisk {
  const disk = mountSmallDisk(megabytes);
  onTestFinished(() => disk.unmount());
  return disk;
}
