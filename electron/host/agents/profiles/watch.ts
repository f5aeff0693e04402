import type { Stats } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { isClutter } from '#host/base/files/paths.ts';
import { MAX_SKILL_DEPTH, SKILL_FILE } from '#shared/skill.ts';
import { ACTIVE_FILE, FILES } from './layout.ts';

const OWN_FILES = ['', ACTIVE_FILE, 'memories', ...Object.values(FILES)];

/** Workspaces and databases change all the time and can be huge, so only the list and its text files are watched. */
function matters(home: string, path: string, stats?: Stats): boolean {
  const parts = relative(home, path).split(sep);
  const [top = '', ...inner] = parts[0] === 'profiles' ? parts.slice(2) : parts;
  if (top !== 'skills') return OWN_FILES.includes(top);
  return !inner.some(isClutter) && (!stats?.isFile() || inner.at(-1) === SKILL_FILE);
}

export async function watchProfiles(home: string, onChange: () => void): Promise<FSWatcher> {
  const { watch } = await import('chokidar');
  const ignored = (path: string, stats?: Stats): boolean => !matters(home, path, stats);
  return (
    // profiles/NAME/skills is three deep.
    watch(home, { ignoreInitial: true, depth: 3 + MAX_SKILL_DEPTH, ignored })
      // A first run makes its agent's skills folder, and an empty one changes nothing.
      .on('all', (event, path) => (event === 'addDir' && basename(path) === 'skills') || onChange())
      // An edit may have come while the watcher was starting.
      .on('ready', onChange)
      // Without a watcher, an edit is still seen by the next read.
      .on('error', (error) => console.error('Cannot watch the profiles for edits:', error))
  );
}
