import { relative, sep } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { ACTIVE_FILE, FILES } from './layout.ts';

const OWN_FILES = Object.values(FILES);

/** Workspaces and databases change all the time and can be huge, so only the list and its text files are watched. */
function matters(home: string, path: string): boolean {
  const [top = '', , file, ...deeper] = relative(home, path).split(sep);
  if (top !== 'profiles') return top === '' || top === ACTIVE_FILE || OWN_FILES.includes(top);
  return file === undefined || (OWN_FILES.includes(file) && deeper.length === 0);
}

export async function watchProfiles(home: string, onChange: () => void): Promise<FSWatcher> {
  const { watch } = await import('chokidar');
  return (
    watch(home, { ignoreInitial: true, depth: 2, ignored: (path) => !matters(home, path) })
      .on('all', onChange)
      // An edit may have come while the watcher was starting.
      .on('ready', onChange)
      // Without a watcher, an edit is still seen by the next read.
      .on('error', (error) => console.error('Cannot watch the profiles for edits:', error))
  );
}
