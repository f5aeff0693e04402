// Where a task or a chat does its work.
import { spawnSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { baseEnvironment } from '#backends/local/environment.ts';
import { expandHome } from '#backends/local/expand-home.ts';
import { Refusal } from '#shared/refusal.ts';
import type { WorkspaceKind } from '#shared/workspace.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { FAR_ROOT, pathWithin, realPath, taskFolder } from '../workspaces/layout.ts';
import { filesAt, isFleeting, type Station, stationOf } from '../workspaces/station.ts';
import { notRepository } from '../workspaces/worktree.ts';
import type { Card } from './cards.ts';

export type Workspace = Pick<Card, 'workspaceKind' | 'workspace' | 'workspaceFixed' | 'repository'>;

const isFar = (profiles: Profiles, profile: string | null): boolean =>
  filesAt(stationOf(profiles, profile)) === 'far';

/** `terminal.cwd`, where a relative path is inside the profile's `workspace/`, or on a far machine inside its home. */
function configuredFolder(profiles: Profiles, station: NonNullable<Station>): string | undefined {
  const cwd = profiles.expand(station.profile, station.settings.cwd);
  if (!cwd) return undefined;
  if (filesAt(station) === 'far') return cwd.startsWith('/') ? cwd : `~/${cwd.replace(/^~(\/|$)/, '')}`;
  return resolve(profiles.dir(station.profile), 'workspace', expandHome(cwd));
}

/** The folder of a profile's chats on a backend, made if need be. */
export function chatFolder(profiles: Profiles, station: NonNullable<Station>): string {
  const configured = configuredFolder(profiles, station);
  if (filesAt(station) === 'far') return configured ?? `${FAR_ROOT}/chats`;
  const path = configured ?? join(profiles.dir(station.profile), 'workspace');
  mkdirSync(path, { recursive: true });
  return path;
}

export function defaultWorkspace(profiles: Profiles, assignee: string | null): Workspace {
  const station = stationOf(profiles, assignee);
  const path = station && !isFleeting(station) ? configuredFolder(profiles, station) : undefined;
  const workspace = path && !isFar(profiles, assignee) ? realPath(path) : (path ?? null);
  return { workspaceKind: path ? 'dir' : 'scratch', workspace, workspaceFixed: 0, repository: null };
}

export const notFolder = (path: string): Refusal =>
  new Refusal(
    `${path} is not a folder. Check the path, or make the folder first.`,
    `${path} 不是文件夹。请检查路径，或先创建该文件夹。`,
  );

/** For any workspace but a scratch one, which alone comes home. */
export function requireLasting(station: Station): void {
  if (!station || !isFleeting(station)) return;
  throw new Refusal(
    `The sandbox of ${station.profile} is thrown away when it goes idle, and work in a folder there would be lost with it. Use a scratch workspace, or another agent.`,
    `${station.profile} 的沙盒空闲后会被销毁，其中文件夹里的成果也会随之丢失。请改用临时工作区，或另选智能体。`,
  );
}

/** A folder that is missing is made at the first run, but not a whole path of them, which is more likely a typo. */
function folderAt(path: string): string {
  const nearest =
    statSync(path, { throwIfNoEntry: false }) ?? statSync(dirname(path), { throwIfNoEntry: false });
  if (!nearest?.isDirectory()) throw notFolder(path);
  return realPath(join(realPath(dirname(path)), basename(path)));
}

function repositoryAt(path: string): string {
  const { status, stdout } = spawnSync(
    'git',
    ['-C', path, 'rev-parse', '--show-toplevel', '--verify', 'HEAD'],
    {
      encoding: 'utf8',
      env: baseEnvironment(),
    },
  );
  if (status !== 0) throw notRepository(path);
  return resolve(stdout.trim().replace(/\n.*$/, ''));
}

/** Reads `scratch`, or `dir:`, `shared:` or `worktree:` and a path. A path afar is looked at when the task starts. */
export function parseWorkspace(profiles: Profiles, assignee: string | null, text: string): Workspace {
  const fixed = { workspace: null, repository: null, workspaceFixed: 1 } as const;
  if (text === 'scratch') return { ...fixed, workspaceKind: 'scratch' };
  const [, kind, written = ''] = /^(dir|shared|worktree):(.+)$/s.exec(text) ?? [];
  const far = isFar(profiles, assignee);
  if (!(far ? /^~?\//.test(written) : isAbsolute(expandHome(written)))) {
    throw new Refusal(
      `"${text}" is not a workspace. Use scratch, or dir:, shared: or worktree: followed by an absolute path.`,
      `“${text}”不是有效的工作区。请使用 scratch，或在 dir:、shared:、worktree: 后写绝对路径。`,
    );
  }
  requireLasting(stationOf(profiles, assignee));
  const workspaceKind = kind as WorkspaceKind;
  const path = far ? posix.join(written, '.') : resolve(expandHome(written));
  return kind === 'worktree'
    ? { ...fixed, workspaceKind, repository: far ? path : repositoryAt(path) }
    : { ...fixed, workspaceKind, workspace: far ? path : folderAt(path) };
}

/** Makes the folder that is on this machine. A worktree, and a folder afar, are made once the run has begun. */
export function makeWorkspace(profiles: Profiles, card: Card): string | null {
  const { id, workspace, workspaceKind: kind, agent, stage } = card;
  if (kind === 'worktree' || (kind !== 'scratch' && (stage === 'review' || isFar(profiles, agent))))
    return workspace;
  const path = workspace ?? taskFolder(profiles.home, 'workspaces', id);
  mkdirSync(path, { recursive: true });
  return path;
}

/** Where a terminal for the task opens, on its assignee's backend. */
export function terminalFolder(profiles: Profiles, card: Card): string {
  const isCopied = card.workspaceKind === 'scratch' && isFar(profiles, card.assignee);
  if (isCopied) return `${FAR_ROOT}/${card.id}`;
  return makeWorkspace(profiles, { ...card, agent: card.assignee }) ?? (card.repository as string);
}

type Occupant = Pick<Card, 'workspace' | 'workspaceKind'>;

/** Whether two tasks would work on the same files. Troupe's own folders are no part of a `dir:` above them. */
export function overlaps(a: Occupant, b: Occupant): boolean {
  if (a.workspace === null || b.workspace === null) return false;
  if (a.workspace === b.workspace) return true;
  if (![a, b].every(({ workspaceKind }) => workspaceKind === 'dir' || workspaceKind === 'shared'))
    return false;
  return (pathWithin(a.workspace, b.workspace) ?? pathWithin(b.workspace, a.workspace)) !== null;
}
