// On Linux a sandbox never writes in the person's git folder. It is shown a mirror in that place, with refs and an index
// of its own, which borrows the person's objects and settings. `sync.ts` carries the changes of each to the other.
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { baseEnvironment } from '#backends/local/environment.ts';
import { isolation } from '#backends/sandbox/bubblewrap.ts';
import { realPath } from '#host/base/files/paths.ts';
import { NOTHING_RUN, options } from '#host/workspaces/git/git.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import { credentialPaths } from '#host/workspaces/sandbox/person.ts';
import { at, read, replace, statOf } from './files.ts';

export interface Mirror {
  home: string;
  /** The person's git folder. */
  real: string;
  /** Where its refs and objects are: the same, but for a linked worktree. */
  store: string;
  /** The path of bubblewrap. */
  program: string;
}

/** Inside a mirror: where a sandbox can read the real folder. */
export const BORROWED = 'borrowed';
/** These are mounted from the real folder, since git finds its way out of them by `..`. */
export const MOUNTED = ['hooks', 'modules', 'worktrees'];
/** What git writes as it works. All else in the real folder, such as `config`, is a link to it in the mirror. */
const WRITTEN =
  /^([A-Z_]+|index|objects|refs|logs|packed-refs|info|shallow|lfs|rr-cache|sequencer|rebase-.*|gc\..*|.*\.lock)$/;

/** Troupe's notes on a mirror, which no sandbox sees. */
export const notesOf = (home: string, real: string): string =>
  join(sandboxFolder(home, 'mirrors'), hash('sha256', real).slice(0, 32));

export const mirrorOf = (home: string, real: string): string => join(notesOf(home, real), 'git');

/** Makes what a mirror lacks. Says whether it is new, or an agent has emptied it. */
export function furnish({ home, real, store }: Mirror): boolean {
  const folder = mirrorOf(home, real);
  for (const name of [BORROWED, ...MOUNTED]) mkdirSync(join(folder, name), { recursive: true });
  const linked = readdirSync(real).filter((name) => !WRITTEN.test(name) && !MOUNTED.includes(name));
  for (const name of linked.filter((it) => !statOf(join(folder, it))?.isSymbolicLink()))
    at(folder, name, (path) => {
      rmSync(path, { force: true });
      symlinkSync(`${BORROWED}/${name}`, path);
    });
  if (real !== store) return read(folder, 'HEAD') === undefined;
  // It would send the next agent's git to another folder.
  at(folder, 'commondir', rmSync);
  const [alternates, borrowed] = ['objects/info/alternates', `../${BORROWED}/objects\n`];
  if (read(folder, alternates) === borrowed && read(folder, 'HEAD')) return false;
  at(folder, 'refs/heads', () => {}, true);
  replace(folder, alternates, borrowed);
  replace(folder, 'packed-refs', read(real, 'packed-refs'));
  return true;
}

/**
 * Runs a script, in which `git` works on the person's git folder, and gives its output or null. An agent may have made
 * that folder, or left links in the mirror. So the script has a sandbox too, and git runs no hook and sees no working file.
 */
export function inRepository(
  { home, real, store, program }: Mirror,
  script: string,
  { args = [], input = '' }: { args?: string[]; input?: string } = {},
): Promise<string | null> {
  const notes = notesOf(home, real);
  const hidden = ['/tmp', '/run', home, ...credentialPaths()]
    .map(realPath)
    .flatMap((path) => (statOf(path)?.isDirectory() ? ['--tmpfs', path] : []));
  const writable = [store, notes, notesOf(home, store)].flatMap((path) => ['--bind-try', path, path]);
  const walls = [...isolation(false), '--ro-bind', '/', '/', '--dev', '/dev', ...hidden, ...writable];
  const git = `git() { command git ${options([...NOTHING_RUN, 'core.splitIndex=false']).join(' ')} "$@"; }`;
  const env = {
    ...baseEnvironment(),
    GIT_DIR: real,
    GIT_WORK_TREE: join(notes, 'empty'),
    GIT_ALLOW_PROTOCOL: '',
  };
  mkdirSync(env.GIT_WORK_TREE, { recursive: true });
  return new Promise((resolve) => {
    const command = [...walls, '/bin/sh', '-ec', `${git}; ${script}`, 'sh', ...args];
    const how = {
      env,
      cwd: env.GIT_WORK_TREE,
      encoding: 'latin1',
      maxBuffer: Infinity,
      timeout: 120_000,
    } as const;
    execFile(program, command, how, (error, output) => resolve(error ? null : output))
      .stdin?.on('error', () => {})
      .end(input, 'latin1');
  });
}
