// Tells the person's repositories from those that an agent may have made. The first time that a sandbox may write in a
// folder, Troupe notes the git folders that it guards there. Any other that turns up below it may be an agent's.
import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import { textOf } from './settings.ts';

const noteOf = (home: string, folder: string): string =>
  join(sandboxFolder(home, 'repositories'), hash('sha256', folder));

/** Nothing if no sandbox has been given the folder. */
export function firstSeenIn(home: string, folder: string): string[] | undefined {
  const text = textOf(noteOf(home, folder));
  return text ? (JSON.parse(text) as string[]) : undefined;
}

export function noteFirstSeen(home: string, folder: string, gitFolders: string[]): void {
  if (firstSeenIn(home, folder)) return;
  mkdirSync(sandboxFolder(home, 'repositories'), { recursive: true });
  writeText(noteOf(home, folder), JSON.stringify(gitFolders));
}

export const foldersFrom = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...foldersFrom(dirname(path))];

export function mayBeAgents(home: string, gitFolder: string): boolean {
  const real = realPath(gitFolder);
  const isGuardedWith = (known: string): boolean =>
    real === known || dirname(real) === join(known, 'worktrees');
  return foldersFrom(real).some((folder) => firstSeenIn(home, folder)?.some(isGuardedWith) === false);
}
