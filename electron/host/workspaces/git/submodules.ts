// Troupe fetches a worktree's submodules itself, since a sandbox has none of the person's keys. Where they come from is
// read in the person's checkout alone: the worktree's `.gitmodules` may be an agent's.
import { posix } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { phraseOf } from '#shared/refusal.ts';
import { type Git, gitAt, nestedIn, options } from './git.ts';
import { OWN_FILE, type Tree } from './tree.ts';

/** In a submodule's own git folder: the commit that Troupe checked out. */
const GIVEN = 'refs/troupe/given';

/** The name of each submodule by its path, in the settings that `source` names. */
export async function declaredIn({ ask }: Git, source: string[]): Promise<Map<string, string>> {
  const listed = await ask('config', ...source, '--null', '--get-regexp', '^submodule\\..*\\.path$');
  const entries = (listed ?? '').matchAll(/submodule\.([^\0]*)\.path\n([^\0]*)/g);
  return new Map(Array.from(entries, ([, name = '', path = '']) => [path, name]));
}

/** Its git folder lies in the worktree's, where git would put it too. */
function submoduleAt({ machine, folder, state }: Tree, path: string): Tree {
  const inner = { folder: `${folder}/${path}`, state: `${state}/modules/${path}` };
  const place = ['-C', inner.folder, `--git-dir=${inner.state}`, `--work-tree=${inner.folder}`];
  return { machine, ...inner, place, git: gitAt(machine, place) };
}

export async function isAsGiven(tree: Tree, path: string): Promise<boolean> {
  const [head, given] =
    (await submoduleAt(tree, path).git.ask('rev-parse', 'HEAD', GIVEN))?.split('\n') ?? [];
  return head !== undefined && head === given;
}

/** The person's checkout of a repository, if they have one. Without it, `git` is Troupe's own clone of their choice. */
interface Origin {
  path: string | null;
  git: Git;
  /** Ends a fetch. */
  signal?: AbortSignal;
}

interface Source {
  /** The person's own copy, which needs no network. */
  copy: string | null;
  url: string | null;
  /** Only the person's own settings may name a folder, as with git itself. */
  mayBeFolder: boolean;
}

async function sourceOf(machine: Machine, origin: Origin, path: string): Promise<Source | undefined> {
  const { ask } = origin.git;
  const committed = ['--blob', 'HEAD:.gitmodules'];
  const name = (await declaredIn(origin.git, committed)).get(path);
  if (name === undefined) return undefined;
  const theirs = `${origin.path}/${path}`;
  const copy = origin.path !== null && (await machine.namesIn(theirs)).includes('.git') ? theirs : null;
  const own = await ask('config', `submodule.${name}.url`);
  if (own) return { copy, url: own, mayBeFolder: true };
  const url = await ask('config', ...committed, `submodule.${name}.url`);
  if (!url || !/^\.\.?\//.test(url)) return { copy, url, mayBeFolder: false };
  const upstream = (await ask('config', 'remote.origin.url')) ?? '';
  const [, server = '', folder = ''] = /^(\w+:\/\/[^/]*|[^/]*:)?(.*)$/s.exec(upstream) ?? [];
  return { copy, url: server + posix.join(folder, url), mayBeFolder: false };
}

const FETCH = ['fetch', '--quiet', '--no-recurse-submodules', '--update-shallow', '--'];

async function fetchInto(
  { machine, state }: Tree,
  source: Source,
  commit: string,
  signal?: AbortSignal,
): Promise<void> {
  const agent = !machine.remote && process.env.SSH_AUTH_SOCK;
  const run = machine.runWith({ GIT_TERMINAL_PROMPT: '0', ...(agent && { SSH_AUTH_SOCK: agent }) }, signal);
  const git = gitAt({ run }, [`--git-dir=${state}`]);
  const has = async (): Promise<boolean> =>
    (await git.ask('rev-list', '--quiet', '--objects', commit, '--not', '--all')) !== null;
  if (await has()) return;
  const fetch = (mayBeFolder: boolean, from: string, ...what: string[]): string[] => [
    ...options(['protocol.ext.allow=never', ...(mayBeFolder ? [] : ['protocol.file.allow=never'])]),
    ...FETCH,
    from,
    ...what,
  ];
  const { copy, url, mayBeFolder } = source;
  if (url) await git.must('remote', 'add', '--', 'origin', url).catch(() => {});
  if (copy) await git.ask(...fetch(true, copy, '+HEAD:refs/troupe/theirs', '+refs/remotes/*:refs/remotes/*'));
  if (!url || (await has())) return;
  await git.must(...fetch(mayBeFolder, url, '+refs/heads/*:refs/remotes/origin/*'));
  if (!(await has())) await git.must(...fetch(mayBeFolder, url, commit));
}

/** It changes no submodule that holds work, or that somebody else has checked out. */
async function checkOutSubmodule(tree: Tree, origin: Origin, path: string): Promise<string[]> {
  const inner = submoduleAt(tree, path);
  const { machine, folder, state, git } = inner;
  if (!machine.remote && realPath(folder) !== `${realPath(tree.folder)}/${path}`) return [];
  const source = await sourceOf(machine, origin, path);
  if (!source) return [];
  const commit = await tree.git.must('rev-parse', `:0:${path}`);
  const [names, kept] = await Promise.all([machine.namesIn(folder), machine.namesIn(state)]);
  // `.git` is written last, so files without it, in a folder that Troupe began on, are a checkout that was cut short.
  const isWhole = names.includes('.git');
  if (isWhole ? !(await isAsGiven(tree, path)) : names.length > 0 && kept.length === 0) return [];

  if (!isWhole) {
    const format = await tree.git.must('rev-parse', '--show-object-format');
    await machine.remove(state);
    await gitAt(machine, []).must(
      'init',
      '--quiet',
      '--bare',
      '--template=',
      `--object-format=${format}`,
      state,
    );
    await git.must('config', 'core.bare', 'false');
  }
  if (!isWhole || (await git.ask('rev-parse', 'HEAD')) !== commit) {
    await fetchInto(inner, source, commit, origin.signal).catch(async (error: unknown) => {
      if (!isWhole) await machine.remove(state);
      throw error;
    });
    await git.must('checkout', '--quiet', '--detach', ...(isWhole ? [] : ['--force']), commit);
    await git.must('update-ref', GIVEN, commit);
  }
  if (!isWhole) await machine.folder(folder).write([['.git', OWN_FILE, Buffer.from(`gitdir: ${state}\n`)]]);
  const theirs = source.copy === null ? git : gitAt(machine, ['-C', source.copy]);
  return checkOutAll(inner, { ...origin, path: source.copy, git: theirs });
}

async function checkOutAll(tree: Tree, origin: Origin): Promise<string[]> {
  const problems: string[] = [];
  for (const path of await nestedIn(tree.git)) {
    const failed = (error: unknown): string[] => [
      `The submodule ${tree.folder}/${path} could not be checked out. ${phraseOf(error).en}`,
    ];
    problems.push(...(await checkOutSubmodule(tree, origin, path).catch(failed)));
  }
  return problems;
}

/** Brings each to the commit that the worktree names, however deep. Returns what went wrong, in words for an agent. */
export const fetchSubmodules = async (
  tree: Tree,
  { path, git }: Origin,
  signal?: AbortSignal,
): Promise<string[]> =>
  (await tree.machine.namesIn(tree.folder)).includes('.gitmodules')
    ? checkOutAll(tree, { path, git, signal })
    : [];
