// A worktree's changes are what git says: its branch against the merge base, with uncommitted work.

import type { Range } from '#host/state/board/merges.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { BranchFile } from '#host/state/changes/branches.ts';
import { LIMITS } from '#shared/workspace.ts';
import { type Git, gitAt } from './git.ts';
import { stageAll } from './stage.ts';
import type { Tree } from './tree.ts';
import { openTree, type Repository, signedAs, tipOf } from './worktree.ts';

const KINDS: Record<string, BranchFile['kind'] | undefined> = { A: 'added', D: 'deleted', R: 'moved' };

/** What changes from `base` to `head`, by path. */
export async function filesBetween({ bytes }: Git, { base, head }: Range): Promise<BranchFile[]> {
  const listed = await bytes(
    'diff-tree',
    '-r',
    '-z',
    '--find-renames',
    '--ignore-submodules=none',
    base,
    head,
  );
  const entries = String(listed).matchAll(/:(\d+) (\d+) (\w+) (\w+) (?:(R)\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g);
  return Array.from(
    entries,
    ([, oldMode = '', newMode = '', oldId = '', newId = '', moved, from, status, path = '']) => ({
      path,
      kind: KINDS[moved ?? status ?? ''] ?? 'modified',
      from: from ?? null,
      before: Number(oldMode) === 0 ? null : { mode: oldMode, id: oldId },
      after: Number(newMode) === 0 ? null : { mode: newMode, id: newId },
    }),
  );
}

/** The size of each file in a commit or tree. */
export async function sizesIn({ list }: Git, tree: string): Promise<Map<string, number>> {
  const entries = (await list('ls-tree', '-r', '-l', '-z', tree)).map((entry) =>
    /^[^\t]* (\d+)\t(.*)$/s.exec(entry),
  );
  return new Map(entries.flatMap((found) => (found ? [[found[2] as string, Number(found[1])]] : [])));
}

export const SUBMODULE = '160000';

/** One side of a changed file. A side that does not exist is empty, and a submodule is a line that names its commit. */
export async function contentOfSide(
  git: Git,
  side: BranchFile['after'],
): Promise<Buffer | 'too_large' | 'dropped'> {
  if (!side) return Buffer.alloc(0);
  if (side.mode === SUBMODULE) return Buffer.from(`Subproject commit ${side.id}\n`);
  const size = await git.ask('cat-file', '-s', side.id);
  if (size === null) return 'dropped';
  return Number(size) > LIMITS.fileBytes ? 'too_large' : git.bytes('cat-file', 'blob', side.id);
}

/** What a commit of the worktree would hold. An index of its own leaves the agent's as it is. */
export async function treeOfFiles(tree: Tree): Promise<string> {
  const { machine, state, place } = tree;
  const index = `${state}/troupe-index`;
  const git = gitAt({ run: machine.runWith({ GIT_INDEX_FILE: index }) }, place);
  await machine.remove(index, `${index}.lock`);
  // A copy knows which files are unchanged, and so need not be read.
  if (!(await machine.run('cp', '-p', `${state}/index`, index)).ok) await git.must('read-tree', 'HEAD');
  await stageAll({ ...tree, git });
  return git.must('write-tree');
}

/** Two parents that were merged one by one are two merge bases, and git merges from both together. */
async function mergeBaseOf({ ask }: Git, target: string, tips: string[]): Promise<string> {
  const [first = target, ...others] = (await ask('merge-base', '--all', target, ...tips))?.split('\n') ?? [];
  let base = first;
  for (const other of others) {
    const tree = await ask('merge-tree', '--write-tree', base, other);
    const both = ['commit-tree', '-m', 'Merge bases', '-p', base, '-p', other];
    base = (tree && (await ask(...signedAs('troupe'), ...both, tree))) ?? base;
  }
  return base;
}

/** What the merge of a task would bring. `head` is a tree, which has the uncommitted work too. */
export interface Work extends Range {
  /** The commits whose history comes along: the branch's, and that of a merge which is under way. */
  tips: string[];
  /** The commit that the target is at. */
  target: string;
  tree: Tree | undefined;
}

/** Nothing for a task with no branch. */
export async function workOf(repository: Repository, card: TaskRow, into: string): Promise<Work | undefined> {
  const commitAt = ({ ask }: Git, name: string): Promise<string | null> =>
    ask('rev-parse', '--verify', '--quiet', `${name}^{commit}`);
  const { git } = repository;
  const tree = await openTree(repository, card);
  const [tip, merging, named] = await Promise.all([
    (async () => (tree && (await commitAt(tree.git, 'HEAD'))) ?? tipOf(repository, card.id))(),
    tree && commitAt(tree.git, 'MERGE_HEAD'),
    commitAt(git, into),
  ]);
  if (tip === null) return undefined;
  const target = named ?? (await git.must('rev-parse', 'HEAD'));
  const tips = merging ? [tip, merging] : [tip];
  const [base, head] = await Promise.all([
    mergeBaseOf(git, target, tips),
    tree ? treeOfFiles(tree) : git.must('rev-parse', `${tip}^{tree}`),
  ]);
  return { base, head, tips, target, tree };
}
