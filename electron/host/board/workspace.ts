// Where a task or a chat does its work.
import { mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Refusal } from '#shared/refusal.ts';
import type { Profiles } from '../profiles/profiles.ts';
import type { Card } from './cards.ts';

export type Workspace = Pick<Card, 'workspaceKind' | 'workspace' | 'workspaceFixed'>;

const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

/** `terminal.cwd`, where a relative path is inside the profile's `workspace/`. */
function configuredFolder(profiles: Profiles, profile: string): string | undefined {
  const cwd = profiles.expand(profile, profiles.settings(profile).terminal.cwd);
  return cwd ? resolve(profiles.dir(profile), 'workspace', expandHome(cwd)) : undefined;
}

/** The folder of a profile's chats, made if need be. */
export function chatFolder(profiles: Profiles, profile: string): string {
  const path = configuredFolder(profiles, profile) ?? join(profiles.dir(profile), 'workspace');
  mkdirSync(path, { recursive: true });
  return path;
}

export function defaultWorkspace(profiles: Profiles, assignee: string | null): Workspace {
  const path = assignee === null ? undefined : configuredFolder(profiles, assignee);
  return { workspaceKind: path ? 'dir' : 'scratch', workspace: path ?? null, workspaceFixed: 0 };
}

/** A folder that is missing is made at the first run, but not a whole path of them, which is more likely a typo. */
function requireFolder(path: string): void {
  const nearest =
    statSync(path, { throwIfNoEntry: false }) ?? statSync(dirname(path), { throwIfNoEntry: false });
  if (nearest?.isDirectory()) return;
  throw new Refusal(
    `${path} is not a folder. Check the path, or make the folder first.`,
    `${path} 不是文件夹。请检查路径，或先创建该文件夹。`,
  );
}

/** Reads `scratch` or `dir:PATH`. */
export function parseWorkspace(text: string): Workspace {
  if (text === 'scratch') return { workspaceKind: 'scratch', workspace: null, workspaceFixed: 1 };
  const path = expandHome(text.replace(/^dir:/, ''));
  if (!text.startsWith('dir:') || !isAbsolute(path)) {
    throw new Refusal(
      `"${text}" is not a workspace. Use scratch, or dir: followed by an absolute path.`,
      `“${text}”不是有效的工作区。请使用 scratch，或在 dir: 后写绝对路径。`,
    );
  }
  requireFolder(path);
  return { workspaceKind: 'dir', workspace: resolve(path), workspaceFixed: 1 };
}

export function makeWorkspace(home: string, card: Card): string {
  const path = card.workspace ?? join(home, 'kanban', 'workspaces', card.id);
  mkdirSync(path, { recursive: true });
  return path;
}
