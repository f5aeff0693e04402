// What it risks to touch a path.
import { posix } from 'node:path';
import { CREDENTIALS } from '#host/workspaces/credentials.ts';
import { BUILD_OUTPUT } from '#host/workspaces/folders/folder.ts';
import type { Risk } from '#shared/approvals.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { isWithin, under } from '#shared/sandbox.ts';
import { FRESH, startsUnknown } from './text.ts';

/** The machine that a command runs on. Paths are absolute, as its shell writes them, with links followed. */
export interface Boundaries {
  workspace: string;
  /** A schedule's lasting folder, which is as much the run's own as its workspace. */
  lasting?: string;
  /** The OS user's. */
  home: string;
  temp: string[];
  /** Null on another machine. `inputs` are the folders that the run was given to read. */
  troupe: { home: string; profile: string; inputs: string[] } | null;
  /** In a container, the folders beside the workspace that it shares with the world. Null outside one. */
  shared: string[] | null;
  followLinks(path: string): string;
  /** The command line has reached it from the agent's own machine, as with `ssh`. */
  isReached?: true;
}

/** `remove` takes away one name, and `erase` a whole tree. Neither follows a last link. */
export type Access = 'read' | 'write' | 'remove' | 'erase';

const PUBLIC = /\.pub$|\/\.ssh\/(known_hosts|config)$/;

const HIDDEN_STORES = [
  '.ssh',
  '.aws',
  '.azure',
  '.gnupg',
  '.kube',
  '.netrc',
  '.git-credentials',
  '.npmrc',
  '.pgpass',
];

/** Also by a pattern, such as `~/.ss*`. */
const mayBeCredentials = (path: string): boolean =>
  CREDENTIALS.test(path) ||
  path
    .split('/')
    .some((part) => /^\..*[*?[]/.test(part) && HIDDEN_STORES.some((name) => posix.matchesGlob(name, part)));

const HARMLESS_DEVICE = /^\/(dev\/(null|zero|tty|std(in|out|err)|(fd|tcp|udp)\/.*)|proc\/self\/fd\/\d+)$/;

/** With a profile's folder itself and patterns over it, which take these files in. */
const OWN_FILES =
  /^(|\.env[^/]*|config\.yaml|[^/]*\.db(-\w+)?|[^/]*[*?][^/]*|profiles|(backups|kanban\/versions)(\/.*)?)$/;

/** A workspace that is the whole home folder does not make everything in it the agent's own. */
const isOwnWithin = ({ workspace }: Boundaries, folder: string, path: string): boolean =>
  isWithin(workspace, path) && !isWithin(workspace, folder);

function riskInTroupe(boundaries: Boundaries, access: Access, path: string): Risk | undefined {
  const { troupe } = boundaries;
  const inHome = troupe && under(troupe.home, path);
  if (!troupe || inHome === null) return undefined;
  const [, owner = DEFAULT_PROFILE, file = ''] = /^(?:profiles\/([^/]+)\/?)?(.*)$/s.exec(inHome) ?? [];
  if (OWN_FILES.test(file))
    return file === '' && inHome !== '' && owner !== troupe.profile ? 'profile' : 'troupe';
  if (isOwnWithin(boundaries, troupe.home, path)) return undefined;
  const isGiven = /^(skills|kanban)(\/|$)/.test(file) || troupe.inputs.some((input) => isWithin(input, path));
  if (access === 'read' && isGiven) return undefined;
  if (owner !== troupe.profile && !inHome.startsWith('kanban/')) return 'profile';
  return access === 'read' ? undefined : 'outside';
}

function isTemporary({ temp, home }: Boundaries, path: string): boolean {
  // Either can lie inside the other, and the nearer one counts.
  return temp.some((folder) => isWithin(folder, path) && (!isWithin(home, path) || isWithin(home, folder)));
}

function isDisposable({ shared, workspace }: Boundaries, access: Access, path: string): boolean {
  if (!shared) return false;
  const fixed = path.replace(/[^/]*[*?[].*/s, '');
  return ![workspace, ...shared].some(
    (kept) => isWithin(kept, path) || (access === 'erase' && isWithin(fixed, kept)),
  );
}

export function riskOfAccess(boundaries: Boundaries, access: Access, path: string): Risk | undefined {
  const { lasting } = boundaries;
  if (lasting && isWithin(lasting, path))
    return riskOfAccess({ ...boundaries, workspace: lasting, lasting: undefined }, access, path);
  if (startsUnknown(path)) {
    if (access === 'erase') return 'delete';
    if (CREDENTIALS.test(path) && !path.endsWith('/.env')) return 'credentials';
    return access === 'read' || boundaries.shared ? undefined : 'unclear';
  }
  if (HARMLESS_DEVICE.test(path) && access !== 'remove' && access !== 'erase') return undefined;
  if (path.includes(FRESH) || isDisposable(boundaries, access, path)) return undefined;

  const guarded = riskInTroupe(boundaries, access, path);
  if (guarded && (guarded !== 'outside' || access !== 'erase')) return guarded;
  const isOwn = isOwnWithin(boundaries, boundaries.home, path);
  if (access === 'erase')
    return isOwn && BUILD_OUTPUT.test(under(boundaries.workspace, path) ?? '') ? undefined : 'delete';
  if (isOwn || isTemporary(boundaries, path)) return undefined;
  if (mayBeCredentials(path) && !(access === 'read' && PUBLIC.test(path))) return 'credentials';
  return access === 'read' || isWithin(boundaries.workspace, path) ? undefined : 'outside';
}
