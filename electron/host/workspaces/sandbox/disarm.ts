// An agent can leave things for the person's own git to act on: in a repository that it has made or nested in theirs,
// and in a git folder that has no mirror, which is a worktree's or any on macOS. They are taken out when its run ends.
import { constants, copyFileSync, existsSync, lstatSync, readdirSync, renameSync, rmSync } from 'node:fs';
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
import { repositoriesBelow } from './git.ts';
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

const setAside = (top: string): void =>
  renameSync(join(top, '.git'), join(top, `.git-set-aside-${Date.now()}`));

/** `git status` enters each repository that the index names, and obeys its settings and hooks. */
async function setAsideIfArmed(home: string, folder: string): Promise<void> {
  if (!existsSync(join(folder, '.git'))) return;
  const git = gitAt({ run: runLocally(home) }, ['-C', folder]);
  const found = await git.ask('rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir');
  const gitFolders = found?.split('\n') ?? [];
  if (!gitFolders.some((it) => mayBeAgents(home, it))) return;
  const hasHooks = gitFolders.some((it) => existsSync(join(it, 'hooks', 'post-index-change')));
  if (hasHooks || (await settingThatRuns(git, RUNS_AT_STATUS))) setAside(folder);
  else await setAsideArmedIn(home, folder);
}

async function setAsideArmedIn(home: string, top: string): Promise<void> {
  for (const path of await nestedIn(gitAt({ run: runLocally(home) }, ['-C', top])))
    if (isFolderIn(top, path)) await setAsideIfArmed(home, join(top, path));
}

/** What `git init`, `git clone` and everyday work set. None of it starts a program. */
const PLAIN_SETTING = new RegExp(
  `^(${[
    'core\\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)',
    'core\\.(autocrlf|eol|quotepath|sparsecheckout(cone)?)|extensions\\.(objectformat|refstorage)',
    'remote\\..*\\.(url|pushurl|fetch|tagopt|mirror|promisor|partialclonefilter)|submodule\\.(.*\\.)?(url|active)',
    'branch\\.(autosetupmerge|.*\\.(remote|merge|rebase))|pull\\.(rebase|ff)|commit\\.gpgsign',
    'user\\.(name|email)|troupe\\.sandbox|lfs\\.repositoryformatversion',
  ].join('|')})$`,
  's',
);

/** For a repository whose settings and hooks the agent could write. What is taken out is kept beside them. */
async function makePlain(home: string, top: string, since: number): Promise<void> {
  const [folder, aside] = [join(top, '.git'), `-set-aside-${Date.now()}`];
  const [config, hooks] = [join(folder, 'config'), join(folder, 'hooks')];
  if (!isFolderIn(top, '.git/config') || existsSync(join(folder, 'commondir')))
    return setAsideIfArmed(home, top);
  const git = gitAt({ run: runLocally(home) }, ['-C', top]);
  const names = isNew(config, since)
    ? await git.must('config', '--file', config, '--list', '--name-only', '-z')
    : '';
  const others = new Set(names.split('\0').filter((name) => name && !PLAIN_SETTING.test(name)));
  if (others.size > 0) copyFileSync(config, config + aside, constants.COPYFILE_EXCL);
  for (const name of others) await git.must('config', '--file', config, '--unset-all', '--', name);
  const isHook = (name: string): boolean => /^[a-z\d-]+$/.test(name);
  if (existsSync(hooks) && (!isFolderIn(folder, 'hooks') || readdirSync(hooks).some(isHook)))
    renameSync(hooks, hooks + aside);
  if (isNew(join(folder, 'index'), since)) await setAsideArmedIn(home, top);
}

/** `since` is when the agent's work began. */
export async function disarmRepositories(
  host: WorkspacesContext,
  { sandbox, workspace }: BackendTarget,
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
    if (isAbsolute(top)) await setAsideArmedIn(home, top);
  }
  const canWrite = (path: string): boolean => permits(sandbox, { path, access: 'write' });
  for (const { top, store } of repositoriesBelow(realPath(workspace), canWrite))
    if (canWrite(join(store, 'config')) && mayBeAgents(home, store))
      await makePlain(home, top, since).catch(() => setAside(top));
}
