// An agent can leave things for the person's own git to act on: in a repository that it has nested in theirs, and in a
// git folder that has no mirror, which is a worktree's or any on macOS. They are taken out when its run ends.
import { existsSync, lstatSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { runLocally } from '#host/workspaces/folders/machine.ts';
import { gitAt, nestedIn, settingThatRuns } from '#host/workspaces/git/git.ts';
import { mayBeAgents } from '#host/workspaces/git/origin.ts';
import { textOf } from '#host/workspaces/git/settings.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';
import { permits } from '#shared/sandbox.ts';
import { withoutCommands } from './mirror/progress.ts';
import { syncMirrors } from './mirror/sync.ts';

/** Git picks the names in the first three, and the sandbox keeps the others from being changed. */
const NOT_SEARCHED = /^(objects|lfs|annex|hooks|modules|worktrees)$/;
const REBASE_LISTS = ['rebase-merge/git-rebase-todo', 'sequencer/todo'];

/** Troupe's own git overrides these, and the person's does not. */
const RUNS_AT_STATUS = /^(core\.(fsmonitor|hookspath)|include\.path)$/;

const isFolderIn = (folder: string, path: string): boolean =>
  realPath(join(folder, path)) === join(folder, path);

const isNew = (path: string, since: number): boolean =>
  (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= since;

/** Git would write through them, as it does to `logs/HEAD` at every commit. */
function removeLinks(folder: string, since: number, skipped?: RegExp): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink() && isNew(path, since)) rmSync(path);
    else if (entry.isDirectory() && !skipped?.test(entry.name)) removeLinks(path, since);
  }
}

function commentOutCommands(list: string): void {
  const text = textOf(list);
  const safe = withoutCommands(text);
  if (safe !== text) writeText(list, safe);
}

/** `git status` enters each repository that the index names, and obeys its settings and hooks. */
async function setAsideIfArmed(home: string, folder: string): Promise<void> {
  const entry = join(folder, '.git');
  if (!existsSync(entry)) return;
  const git = gitAt({ run: runLocally(home) }, ['-C', folder]);
  const found = await git.ask('rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir');
  const gitFolders = found?.split('\n') ?? [];
  if (!gitFolders.some((it) => mayBeAgents(home, it))) return;
  const hasHooks = gitFolders.some((it) => existsSync(join(it, 'hooks', 'post-index-change')));
  if (hasHooks || (await settingThatRuns(git, RUNS_AT_STATUS)))
    renameSync(entry, `${entry}-set-aside-${Date.now()}`);
  else
    for (const path of await nestedIn(git))
      if (isFolderIn(folder, path)) await setAsideIfArmed(home, join(folder, path));
}

/** `since` is when the agent's work began. */
export async function disarmRepositories(
  host: WorkspacesContext,
  { sandbox }: BackendTarget,
  since: number,
): Promise<void> {
  if (!sandbox) return;
  const { home } = host;
  await syncMirrors(host, sandbox);
  // The person's git folders are the writable ones in which `commondir` is guarded.
  const guarded = sandbox.rules.flatMap(({ path }) => (basename(path) === 'commondir' ? dirname(path) : []));
  for (const folder of new Set(guarded)) {
    if (!existsSync(folder) || !permits(sandbox, { path: folder, access: 'write' })) continue;
    if (!sandbox.mirrored?.some(({ real }) => real === folder)) {
      removeLinks(folder, since, NOT_SEARCHED);
      for (const list of REBASE_LISTS)
        if (isNew(join(folder, list), since)) commentOutCommands(join(folder, list));
    }
    if (!isNew(join(folder, 'index'), since)) continue;
    const top =
      basename(folder) === '.git' ? dirname(folder) : dirname(textOf(join(folder, 'gitdir')).trim());
    if (!isAbsolute(top)) continue;
    for (const path of await nestedIn(gitAt({ run: runLocally(home) }, ['-C', top])))
      if (isFolderIn(top, path)) await setAsideIfArmed(home, join(top, path));
  }
}
