// What a sandbox needs in order to commit, and what it must not change because git outside would run it.
import { existsSync, lstatSync, mkdirSync, readdirSync, type Dirent } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { firstSeenIn, foldersFrom, noteFirstSeen } from '#host/workspaces/git/origin.ts';
import { hooksPathsIn, textOf, valuesIn, withIncludes } from '#host/workspaces/git/settings.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import type { RunSandbox } from '#host/workspaces/targets/target.ts';
import { isPrivate, isWithin, permits, ruleFor, type SandboxRule } from '#shared/sandbox.ts';
import { BORROWED, mirrorOf, MOUNTED } from './mirror/mirror.ts';

/** `top` holds the files, `own` its HEAD and index, and `store` the objects, refs and settings. */
export interface Found {
  top: string;
  own: string;
  store: string;
}

/** The search for repositories below a folder is part of every run's start, so it is short. */
const [DEEPEST, MOST_FOLDERS] = [3, 150];
/** Each takes several mounts. Any further ones are read-only, which takes one. */
const MOST_WRITABLE = 8;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function repositoryAt(top: string): Found[] {
  const entry = join(top, '.git');
  if (!existsSync(entry)) return [];
  const own = realPath(resolve(top, /^gitdir: (.+)/.exec(textOf(entry))?.[1] ?? entry));
  return [{ top, own, store: realPath(resolve(own, textOf(join(own, 'commondir')).trim())) }];
}

export function repositoriesBelow(root: string, isWritable: (path: string) => boolean): Found[] {
  const queue = [{ folder: root, depth: 0 }];
  for (const [index, { folder, depth }] of queue.entries()) {
    if (depth === DEEPEST || (index > 0 && queue.length > MOST_FOLDERS)) break;
    for (const entry of entriesOf(folder)) {
      if (!entry.isDirectory() || /^(\.|node_modules$)/.test(entry.name)) continue;
      const path = join(folder, entry.name);
      if (isWritable(path)) queue.push({ folder: path, depth: depth + 1 });
    }
  }
  return queue.flatMap(({ folder }) => repositoryAt(folder));
}

/** The submodules that are checked out, however deep. A name with a slash makes folders in `modules`. */
const submodulesIn = (modules: string): Found[] =>
  entriesOf(modules)
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => {
      const own = join(modules, name);
      if (!existsSync(join(own, 'config'))) return submodulesIn(own);
      const tops = valuesIn(join(own, 'config'), 'core', 'worktree').map((top) => resolve(own, top));
      return [...tops.flatMap(repositoryAt), ...submodulesIn(join(own, 'modules'))];
    });

/** An agent can write a `.git` file that names any repository. Only a real worktree or submodule is named in return. */
function isGenuine({ top, own, store }: Found): boolean {
  if (own !== store)
    return (
      dirname(own) === join(store, 'worktrees') &&
      resolve(own, textOf(join(own, 'gitdir')).trim()) === join(top, '.git')
    );
  const named = valuesIn(join(own, 'config'), 'core', 'worktree');
  return own === join(top, '.git') || named.some((path) => resolve(own, path) === top);
}

/** `git init` and `git clone` copy this mark from the sandbox's template. An agent cannot add it to guarded settings. */
const isAgents = ({ store }: Found): boolean =>
  valuesIn(join(store, 'config'), 'troupe', 'sandbox').length > 0;

/** What git loads from a git folder, each with a stand-in that changes nothing. Null is a folder. */
const LOADED = {
  config: undefined,
  commondir: './\n',
  'config.worktree': '',
  hooks: null,
  modules: null,
  worktrees: null,
};

/** For a path that is missing, the first of its folders that is. */
function guard(named: string, placeholder?: string | null): SandboxRule {
  const path = realPath(named);
  const missing = foldersFrom(path).findLast((folder) => !existsSync(folder)) ?? path;
  return { path: missing, access: 'read', placeholder: missing === path ? placeholder : null };
}

/** The settings and hooks that may lie among the files of the working tree. */
function loadedElsewhere({ top, own, store }: Found): SandboxRule[] {
  const first = [join(store, 'config'), join(own, 'config.worktree')];
  const settings = withIncludes(first);
  const named = hooksPathsIn(settings).map((path) => resolve(top, path));
  const linkedHooks = [join(store, 'hooks'), ...named].flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
  );
  return [
    ...[...settings.slice(first.length), ...linkedHooks].map((path) => guard(path, '')),
    // Husky's hooks are in `.husky/_`, and run the scripts in `.husky`.
    ...named.map((path) => guard(basename(path) === '_' ? dirname(path) : path, null)),
  ];
}

/** A git folder that loads through a link, or keeps its refs in tables, stays read-only. */
const canBeGuarded = (folder: string): boolean =>
  existsSync(join(folder, 'HEAD')) &&
  !existsSync(join(folder, 'reftable')) &&
  [...Object.keys(LOADED), 'refs', 'objects'].every(
    (name) => !lstatSync(join(folder, name), { throwIfNoEntry: false })?.isSymbolicLink(),
  );

function guardsOf({ top, own, store }: Found): SandboxRule[] {
  const loaded = Object.entries(LOADED).map(([name, text]) => guard(join(store, name), text));
  const ofWorktree = ['commondir', 'gitdir', 'config.worktree'].map((name) => guard(join(own, name), ''));
  return [
    ...loaded,
    ...(own === store ? [] : ofWorktree),
    ...(own === join(top, '.git') ? [] : [guard(join(top, '.git'))]),
  ];
}

function mirrorRules(home: string, real: string): SandboxRule[] {
  const mirror = mirrorOf(home, real);
  return [
    { path: real, access: 'write', mirror },
    { path: join(real, BORROWED), access: 'read', mirror: real },
    ...MOUNTED.map((name) => join(real, name)).map((path): SandboxRule => ({
      path,
      access: 'read',
      mirror: path,
      placeholder: null,
    })),
  ];
}

/** An agent could make a repository in the empty folder of a submodule, and `git status` would obey its settings. */
const emptySubmodules = ({ top }: Found): SandboxRule[] =>
  valuesIn(join(top, '.gitmodules'), 'submodule', 'path')
    .map((path) => resolve(top, path))
    .filter((path) => existsSync(path) && entriesOf(path).length === 0)
    .map((path) => guard(path));

export interface GitUse {
  home: string;
  workspace: string;
  /** The other folders that the person lets the agent write. */
  writable: string[];
  /** For a task's worktree: the git folder that is lent to it, and the repository's own. */
  loan?: { lent: string; store: string };
}

/** The repository that the workspace lies in. One that holds the whole home folder, or Troupe's, is not its project. */
function enclosing({ home, workspace }: GitUse): Found[] {
  const [found] = foldersFrom(workspace).flatMap(repositoryAt);
  if (!found || !isGenuine(found) || isWithin(found.top, realPath(homedir()))) return [];
  return isWithin(realPath(home), workspace) && !isWithin(realPath(home), found.store) ? [] : [found];
}

/** The rules to add to `base`. None of them shows what `base` hides, but for the repository of a task's worktree. */
export function gitRules(base: SandboxRule[], use: GitUse): Pick<RunSandbox, 'rules' | 'mirrored'> {
  const { home, workspace, writable, loan } = use;
  const canWrite = (rules: SandboxRule[], path: string): boolean =>
    permits({ rules }, { path, access: 'write' });
  const isShown = ({ store }: Found): boolean => ruleFor(base, store).access !== 'none';
  const main = loan ? [{ top: workspace, own: loan.lent, store: loan.lent }] : enclosing(use).filter(isShown);
  const roots = [workspace, ...writable];
  const below = roots.flatMap((root) => [
    ...(firstSeenIn(home, root) ?? []).flatMap((folder) => repositoryAt(dirname(folder))),
    ...repositoriesBelow(root, (path) => canWrite(base, path)),
  ]);
  const submodules = [...main, ...below].flatMap(({ own }) => submodulesIn(join(own, 'modules')));
  const others = [...submodules, ...below].filter(({ top }) => canWrite(base, top));
  const found = [...new Map([...main, ...others, ...main].map((it) => [it.top, it])).values()].filter(
    (it) => !isAgents(it),
  );
  const stores = found.flatMap(({ own, store }) => [own, store]);
  for (const root of roots) noteFirstSeen(home, root, [...new Set(stores)]);
  for (const part of ['cache', 'temp'] as const) noteFirstSeen(home, sandboxFolder(home, part), []);

  // A repository in /tmp or in Troupe's home would not be seen at all.
  const unseen = loan
    ? [loan.store]
    : main.flatMap(({ top }) => (isPrivate({ rules: base }, top) ? top : []));
  const granted: SandboxRule[] = unseen.map((path) => ({ path, access: 'read' }));
  const guards: SandboxRule[] = [];
  const stored = new Map<string, string>();
  for (const [index, it] of found.entries()) {
    const folders = [...new Set([it.store, it.own])];
    const mayWrite = main.includes(it) || folders.every((path) => canWrite([...base, ...granted], path));
    if (mayWrite && index < MOST_WRITABLE && folders.every(canBeGuarded)) {
      granted.push(...folders.map((path): SandboxRule => ({ path, access: 'write' })));
      guards.push(...guardsOf(it));
      // Only Linux can show one folder in another's place, and what is lent to a worktree is not the person's.
      if (process.platform === 'linux' && !(loan && isWithin(loan.lent, it.own)))
        for (const real of [it.own, it.store]) stored.set(real, it.store);
    } else guards.push(...[...folders, join(it.top, '.git')].map((path) => guard(path)));
    guards.push(...loadedElsewhere(it), ...(loan ? [] : emptySubmodules(it)));
  }
  const all = [...base, ...granted];
  const mirrored = Array.from(stored, ([real, store]) => ({ real, store }));
  const needed = guards
    .filter(({ path }) => canWrite(all, path) && !roots.includes(path))
    .map((rule) =>
      mirrored.some(({ real }) => isWithin(real, rule.path)) ? { ...rule, placeholder: undefined } : rule,
    );
  return {
    rules: [...granted, ...needed, ...mirrored.flatMap(({ real }) => mirrorRules(home, real))],
    ...(mirrored.length > 0 && { mirrored }),
  };
}

/** Keys are hidden, so nothing is signed. Cleaning up is left to the person's git, which sees all of their worktrees. */
const SWITCHED_OFF = [
  'commit.gpgSign',
  'tag.gpgSign',
  'tag.forceSignAnnotated',
  'maintenance.auto',
  'core.splitIndex',
];

/** Whatever the person has set comes later, and wins. Which branch a new one follows cannot be noted in guarded settings. */
const DEFAULTS = `[user]
name = Troupe agent
email = agent@troupe.invalid
[branch]
autoSetupMerge = false
[include]
path = /etc/gitconfig
`;

const OWN_FILES = {
  'template/config': '[troupe]\n\tsandbox = true\n[branch]\n\tautoSetupMerge = true\n',
  'template/info/exclude': '# Patterns that git ignores in this repository only.\n',
  'template/hooks/README': 'Git runs the hooks in this folder.\n',
  system: DEFAULTS,
};

/** The variables for git in a sandbox, and the folder that they name, which it has to be able to read. */
export function prepareGit(home: string): { folder: string; env: Record<string, string> } {
  const folder = join(sandboxFolder(home, 'settings'), 'git');
  for (const [name, text] of Object.entries(OWN_FILES)) {
    if (textOf(join(folder, name)) === text) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeText(join(folder, name), text);
  }
  const env = {
    GIT_TEMPLATE_DIR: join(folder, 'template'),
    GIT_CONFIG_SYSTEM: join(folder, 'system'),
    GIT_CONFIG_PARAMETERS: SWITCHED_OFF.map((key) => `'${key}=false'`).join(' '),
  };
  return { folder, env };
}
