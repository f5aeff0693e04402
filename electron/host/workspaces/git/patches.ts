// Many files' patches from one git command.
import { isUtf8 } from 'node:buffer';
import type { Range } from '#host/state/board/merges.ts';
import type { BranchFile } from '#host/state/changes/branches.ts';
import { LIMITS } from '#shared/workspace.ts';
import { type Git, options } from './git.ts';

/** Git is told the paths of so many. For more, it gives all. */
const MOST_NAMED = 100;

const START = '\ndiff --git ';

/**
 * Gives a file's hunks, or says that git takes it for binary. Nothing for one that git's output does not serve: text
 * in another encoding, a change of type, or a file that does not differ in this range.
 */
export async function hunksBetween(
  git: Git,
  { base, head }: Range,
  files: BranchFile[],
): Promise<(file: BranchFile) => { hunks: string } | 'binary' | undefined> {
  const paths =
    files.length > MOST_NAMED ? [] : files.flatMap(({ path, from }) => (from ? [from, path] : path));
  const settings = options([`core.bigFileThreshold=${LIMITS.fileBytes}`, 'diff.suppressBlankEmpty=false']);
  const command = ['diff-tree', '-r', '--patch', '--find-renames', '--full-index', base, head];
  const output = await git.bytes('--literal-pathspecs', ...settings, ...command, '--', ...paths);
  // By blob ids, since a header quotes a file's name in ways of its own.
  const parts = new Map<string, Buffer>();
  for (let from = 0; from < output.length;) {
    const to = output.indexOf(START, from) + 1 || output.length;
    const part = output.subarray(from, to);
    const hunksAt = part.indexOf('\n@@ ') + 1 || part.length;
    const [, before = '', after = ''] =
      /^index (\w+)\.\.(\w+)/m.exec(part.toString('latin1', 0, hunksAt)) ?? [];
    parts.set([before, after].map((id) => id.replace(/^0+$/, '')).join(), part.subarray(hunksAt));
    from = to;
  }
  return ({ before, after }) => {
    const part = parts.get([before?.id, after?.id].join());
    if (part?.length === 0) return 'binary';
    return part && isUtf8(part) ? { hunks: String(part) } : undefined;
  };
}
