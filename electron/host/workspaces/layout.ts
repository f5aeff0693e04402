// The folders that Troupe makes for its tasks, and the files of its own that no task may lead it to open.
import { join } from 'node:path';
import { pathWithin, realPath } from '#host/base/files/paths.ts';

/** On a remote machine, every task has a folder in this one. */
export const REMOTE_ROOT = '~/.troupe-work';

/** In a cloud sandbox, which is one agent's own. */
export const REMOTE_CHATS = `${REMOTE_ROOT}/chats`;

/** Over SSH, where several agents may have one account. */
export const sshChats = (profile: string): string => `${REMOTE_CHATS}-${profile}`;

export const TASK_AREAS = ['workspaces', 'attachments', 'delivered', 'briefs'] as const;

export const taskFolder = (home: string, area: (typeof TASK_AREAS)[number], task: string): string =>
  join(home, 'kanban', area, task);

/** The folder that lasts from one firing to the next. It lies among the tasks', which a lasting container can reach. */
export const scheduleFolder = (home: string, schedule: string): string =>
  taskFolder(home, 'workspaces', schedule);

/**
 * Whether a real path is one of the home's databases, secrets or stores. Merely closing a database that was opened as
 * a file would drop this process's locks on it.
 */
export function ownFilesOf(home: string): (path: string) => boolean {
  const root = realPath(home);
  const own =
    /^(profiles\/[^/]+\/)?(\.env|[^/]*(\.db(-\w+)?|lock))$|^(kanban\/(versions|packs)|backups)(\/|$)/;
  return (path) => path.startsWith(root) && own.test(pathWithin(root, path) ?? '');
}

export const inputsFolder = (ownFolder: string): string => `${ownFolder}.inputs`;

/**
 * `live` holds the pipes of the sandboxes that are running, and `settings` the person's without their tokens.
 * `repositories` notes which ones were in a folder before any sandbox could write there, and `mirrors` stand in for them.
 */
export const sandboxFolder = (
  home: string,
  part: 'cache' | 'temp' | 'live' | 'settings' | 'repositories' | 'mirrors',
): string => join(realPath(home), 'sandbox', part);
