// What of a worktree's files goes into its commit.
import { foldersAbove } from '#host/state/changes/entry.ts';
import { CACHES } from '#host/workspaces/folders/folder.ts';
import { type Git, nestedIn } from './git.ts';
import { declaredIn, isAsGiven } from './submodules.ts';
import { literally, readNote, type Tree } from './tree.ts';

interface Untracked {
  /** Such as a `node_modules` that no rule ignores, unless the repository keeps files of its own in it. */
  caches: string[];
  repositories: string[];
  files: string[];
}

const cacheAbove = (path: string): string | undefined =>
  [...foldersAbove(path), path].find((it) => CACHES.includes(it.slice(it.lastIndexOf('/') + 1)));

export async function untrackedIn(git: Git): Promise<Untracked> {
  const paths = await git.list('ls-files', '-z', '--others', '--exclude-standard');
  const named = [...new Set(paths.flatMap((path) => cacheAbove(path) ?? []))];
  const tracked = named.length > 0 ? await git.list('ls-files', '-z', '--', ...named.map(literally)) : [];
  const kept = new Set(tracked.map(cacheAbove));
  const caches = new Set(named.filter((cache) => !kept.has(cache)));
  const rest = paths.filter((path) => !caches.has(cacheAbove(path) ?? ''));
  return {
    caches: [...caches],
    repositories: rest.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
    files: rest.filter((path) => !path.endsWith('/')),
  };
}

/** `git add` would run `git status` in each nested repository, with that one's filters. Returns those that remain. */
async function stageNested(tree: Tree): Promise<string[]> {
  const { git, machine, folder } = tree;
  const nested = await nestedIn(git);
  if (nested.length === 0) return [];
  const declared = await declaredIn(git, ['--file', '.gitmodules']);
  for (const path of nested) {
    // Otherwise a submodule that a merge has moved on would be moved back.
    if (await isAsGiven(tree, path)) continue;
    const names = await machine.namesIn(`${folder}/${path}`);
    const isPlainNow = !declared.has(path) && names.length > 0 && !names.includes('.git');
    const how = isPlainNow ? ['--force-remove'] : ['--add', '--remove', '--replace'];
    await git.must('update-index', ...how, '--', path);
  }
  return nestedIn(git);
}

/** All but caches, copies of the person's ignored files, the dev command's files, and repositories, of which git would store only a link. */
export async function stageAll(tree: Tree): Promise<void> {
  const nested = await stageNested(tree);
  const [{ caches, repositories, files }, copied = {}, byDev = []] = await Promise.all([
    untrackedIn(tree.git),
    readNote(tree, 'copied'),
    readNote(tree, 'dev'),
  ]);
  const notWork = new Set([...Object.keys(copied), ...byDev]);
  const leftOut = [...nested, ...caches, ...repositories, ...files.filter((it) => notWork.has(it))];
  await tree.git.must('add', '--all', '--', '.', ...leftOut.map((path) => `:(exclude,literal)${path}`));
}
