// One worktree, and what Troupe notes about it. The notes lie in git's own folder for the worktree, so no sandbox can
// change them, and they go when the worktree does.
import type { Entry } from '#host/state/changes/entry.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import type { Git } from './git.ts';

export interface Tree {
  machine: Machine;
  folder: string;
  /** Git's own folder for it. */
  state: string;
  /** The options that lead git there. */
  place: string[];
  git: Git;
}

interface Notes {
  /** The ignored files that were copied in, each with a stamp of its original. */
  copied: Record<string, string>;
  /** A digest of what its set-up last succeeded on. */
  'set-up': string;
  /** The untracked files that its dev command made as it started. */
  dev: string[];
  /** It was made ahead of time, and no task has started in it. */
  reserve: true;
  /** Troupe is changing its files, and all that was there before is committed. */
  rewriting: true;
}

/** For reading or writing a small file by its name alone. */
export const OWN_FILE: Entry = { kind: 'file', size: 0, mode: 0o600, hash: null, stamp: '' };

export const noteName = (name: keyof Notes): string => `troupe-${name}`;

export async function readNote<Name extends keyof Notes>(
  { machine, state }: Tree,
  name: Name,
): Promise<Notes[Name] | undefined> {
  const [content] = await machine.folder(state).read([[noteName(name), OWN_FILE]]);
  return content?.length ? (JSON.parse(String(content)) as Notes[Name]) : undefined;
}

export const writeNote = <Name extends keyof Notes>(
  { machine, state }: Tree,
  name: Name,
  value: Notes[Name],
): Promise<void> =>
  machine.folder(state).write([[noteName(name), OWN_FILE, Buffer.from(JSON.stringify(value))]]);

export const dropNote = ({ machine, state }: Tree, name: keyof Notes): Promise<void> =>
  machine.remove(`${state}/${noteName(name)}`);

/** `kept` is what the state folder holds. A new worktree is locked until it is whole, and its index is written last. */
export const isHalfMade = (kept: string[]): boolean =>
  !kept.includes('HEAD') || (kept.includes('locked') && !kept.includes('index'));

/** For a worktree with nothing uncommitted. If `work` is cut short, `finishRewrite` takes back what it had written. */
export async function rewriting<T>(tree: Tree, work: () => Promise<T>): Promise<T> {
  await writeNote(tree, 'rewriting', true);
  const result = await work();
  await dropNote(tree, 'rewriting');
  return result;
}

export async function finishRewrite(tree: Tree, kept: string[]): Promise<void> {
  if (!kept.includes(noteName('rewriting'))) return;
  await tree.machine.remove(`${tree.state}/index.lock`, `${tree.state}/HEAD.lock`);
  await tree.git.must('reset', '--quiet', '--hard');
  await tree.git.must('clean', '--quiet', '--force', '-d');
  // What is neither ignored nor committed has gone too, and the set-up may have made some of it.
  for (const note of ['set-up', 'copied', 'rewriting'] as const) await dropNote(tree, note);
}

const PATHS_AT_ONCE = 200;

/** Groups that fit on a command line. */
export const inGroups = <T>(items: T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / PATHS_AT_ONCE) }, (_, at) =>
    items.slice(at * PATHS_AT_ONCE, (at + 1) * PATHS_AT_ONCE),
  );

export const literally = (path: string): string => `:(literal)${path}`;
