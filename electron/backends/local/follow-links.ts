import { realpathSync } from 'node:fs';
import { posix } from 'node:path';

/** Also for a file that is yet to be made. */
export function followLinks(path: string): string {
  if (process.platform === 'win32' || path === '/') return path;
  try {
    return realpathSync.native(path);
  } catch {
    return posix.join(followLinks(posix.dirname(path)), posix.basename(path));
  }
}
