import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The path with every link followed, also for a file that is yet to be made. */
export function realPath(path: string): string {
  try {
    // A policy names a hundred missing paths, and an error for each would take longer than all the rest.
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It has just gone.
  }
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
