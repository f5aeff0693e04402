// Reads from git whether a branch's work is in another, however it got there.
import type { Range } from '#host/state/board/merges.ts';
import type { Git } from './git.ts';
import { signedAs } from './worktree.ts';

export interface Branches {
  /** The commit of each branch, by its short name. */
  tips: Map<string, string>;
  /** The one that is checked out, unless that is a task's. */
  current: string | undefined;
}

export async function branchesIn({ must }: Git): Promise<Branches> {
  const listed = await must(
    'for-each-ref',
    '--format=%(objectname) %(refname:lstrip=2) %(HEAD)',
    'refs/heads',
  );
  const rows = listed.split('\n').map((line) => line.split(' '));
  return {
    tips: new Map(rows.map(([commit = '', name = '']) => [name, commit])),
    current: rows.find(([, name, mark]) => mark === '*' && !name?.startsWith('troupe/'))?.[1],
  };
}

export const isAncestor = async ({ ask }: Git, commit: string, of: string): Promise<boolean> =>
  (await ask('merge-base', '--is-ancestor', commit, of)) !== null;

/** A commit on no branch, with the files of `tree`. */
export const commitOf = ({ must }: Git, tree: string, parent: string, message = 'Work'): Promise<string> =>
  must(...signedAs('troupe'), 'commit-tree', `${tree}^{tree}`, '-p', parent, '-m', message);

/** Null at a conflict, and before git 2.38. */
const mergedTree = ({ ask }: Git, target: string, tip: string): Promise<string | null> =>
  ask('merge-tree', '--write-tree', target, tip);

/** What merging `tip` would bring. It is `merged` also when `target` has it squashed or rebased. */
export async function unmergedRange(
  git: Git,
  target: string,
  tip: string,
): Promise<Range | 'merged' | 'empty'> {
  const [base = target, ...more] = (await git.ask('merge-base', '--all', target, tip))?.split('\n') ?? [];
  if (base === tip) return 'merged';
  const trees = await git.must('rev-parse', ...[target, base, tip].map((commit) => `${commit}^{tree}`));
  const [ofTarget, ofBase, ofTip] = trees.split('\n');
  if (ofBase === ofTip) return 'empty';
  const tree = await mergedTree(git, target, tip);
  if (tree === ofTarget) return 'merged';
  if (tree)
    return more.length > 0 ? { base: target, head: await commitOf(git, tree, target) } : { base, head: tip };
  // The target may have changed the same lines again since. Then it still has a commit with the same patch.
  for (const head of [await commitOf(git, tip, base), tip])
    if (/^(- \w+\n?)+$/.test(await git.must('cherry', target, head, base))) return 'merged';
  return { base, head: tip };
}
