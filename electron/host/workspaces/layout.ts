// The folders that Troupe makes for its tasks, and the files of its own that no task may lead it to open.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';

/** On a far machine, every task has a folder in this one. */
export const FAR_ROOT = '~/.troupe-work';

export const TASK_AREAS = ['workspaces', 'attachments', 'delivered'] as const;

export const taskFolder = (home: string, area: (typeof TASK_AREAS)[number], task: string): string =>
  join(home, 'kanban', area, task);

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** The path of `inner` inside `outer`, with forward slashes: empty for the same place, and null for one outside. */
export function pathWithin(outer: string, inner: string): string | null {
  const parts = relative(outer, inner).split(sep);
  return parts[0] === '..' || isAbsolute(parts.join(sep)) ? null : parts.join('/');
}

/**
 * Whether a real path is one of the home's databases, secrets or stores. Merely closing a database that was opened as
 * a file would drop this process's locks on it.
 */
export function ownFilesOf(home: string): (path: string) => boolean {
  const root = realPath(home);
  const own = /^(profiles\/[^/]+\/)?(\.env|[^/]*(\.db(-\w+)?|lock))$|^(kanban\/versions|backups)(\/|$)/;
  return (path) => path.startsWith(root) && own.test(pathWithin(root, path) ?? '');
}
