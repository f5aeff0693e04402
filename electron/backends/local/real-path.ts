import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The path with every link followed, also for a file that is yet to be made. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
