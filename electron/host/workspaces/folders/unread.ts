// What a recording does not look into, and in which order it takes the rest.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { type Entry, type Item, repositoryAt } from '#host/state/changes/entry.ts';
import { CREDENTIALS, PROJECT_SETTINGS } from '#host/workspaces/credentials.ts';
import { BUILD_OUTPUT, CACHES } from './folder.ts';

/** The parts of Troupe's home that an agent may be given to work in. All the rest may hold a secret. */
const WORK_IN_HOME =
  /^(kanban\/(workspaces|attachments|delivered)|(profiles\/[^/]+\/)?(workspace|skills|memories|plans))(\/|$)/;

/**
 * Whether a path in the workspace `root` is a secret. A project's `.env` is not, since its agent may change that
 * unasked; in a workspace that is the whole home folder it is. `troupe` is null on another machine.
 */
export function secretsIn(root: string, troupe: string | null, user = homedir()): (path: string) => boolean {
  const real = (path: string): string => (troupe === null ? path : realPath(path));
  const base = real(root).split(sep).join('/').replace(/\/$/, '');
  const isProject = pathWithin(real(root), real(user)) === null;
  const homeAt = troupe === null ? null : pathWithin(real(root), real(troupe));
  const inHome = troupe === null ? null : pathWithin(real(troupe), real(root));
  return (path) => {
    if (homeAt && `${path}/`.startsWith(`${homeAt}/`)) return true;
    if (inHome !== null && !WORK_IN_HOME.test(inHome)) return true;
    const whole = `${base}/${path}`;
    return CREDENTIALS.test(isProject ? whole.replaceAll(PROJECT_SETTINGS, '/_') : whole);
  };
}

export function whyUnread(path: string, isSecret: (path: string) => boolean): Entry['unread'] {
  if (path === '.git') return 'repository';
  if (CACHES.includes(path.slice(path.lastIndexOf('/') + 1))) return 'cache';
  return isSecret(path) ? 'secret' : undefined;
}

/** The person's files come first, then the insides of repositories in subfolders, what git ignores, and last build output. */
export function rankOf([path, { ignored }]: Item): 0 | 1 | 2 | 3 {
  if (ignored) return BUILD_OUTPUT.test(path) ? 3 : 2;
  return repositoryAt(path) ? 1 : 0;
}
