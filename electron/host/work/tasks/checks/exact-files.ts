// Ties a check's result to the files that it ran on.
import { hash } from 'node:crypto';
import { fileIn, isSame, type Listing, repositoryAt } from '#host/state/changes/entry.ts';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { hashFiles } from '#host/workspaces/folders/local-folder.ts';
import { LIMITS } from '#shared/workspace.ts';

/**
 * The files that a verdict is about: not caches, a repository's own data, or what git ignores. As many as a recording
 * would keep are known by their content, and the rest by their stamps.
 */
export async function workIn(folder: Folder): Promise<Listing> {
  const { listing } = await folder.survey();
  const files = [...listing]
    .filter(([path, entry]) => fileIn(entry) && !entry.ignored && !entry.unread && !repositoryAt(path))
    .sort(([, a], [, b]) => a.size - b.size);
  let budget = LIMITS.folderBytes;
  if (folder.here !== null)
    await hashFiles(
      folder.here,
      files.filter(([, { size }]) => (budget -= size) >= 0),
    );
  return new Map(files);
}

/** Equal for two listings of the same files. */
export function fingerprintOf(listing: Listing): string {
  const lines = [...listing].map(([path, entry]) =>
    JSON.stringify([path, entry.kind, entry.kind === 'file' && entry.mode, entry.hash ?? entry.stamp]),
  );
  return hash('sha256', lines.sort().join());
}

interface Difference {
  added: string[];
  /** Also those that were removed. */
  rewritten: string[];
}

function differenceOf(before: Listing, after: Listing): Difference {
  return {
    added: [...after.keys()].filter((path) => !before.has(path)),
    rewritten: [...before].filter(([path, entry]) => !isSame(entry, after.get(path))).map(([path]) => path),
  };
}

export interface Checking<Failure> {
  /** The workspace as it is now. */
  look(): Promise<Listing>;
  /** Runs every check, and gives those that failed. */
  run(): Promise<Failure[]>;
  /** Whether the agent has left anything running. */
  hasProcesses(): Promise<boolean>;
  /** Ends what the agent and the checks have left running. */
  endProcesses(): Promise<void>;
}

export interface Checked<Failure> {
  failures: Failure[];
  /** The files that the results hold for. */
  files: Listing;
  /** What changed under the checks, so that they ran a second time. */
  disturbed: string[];
}

/**
 * The agent's processes live through the first run, since a check may need its server. If files changed meanwhile, the
 * checks may have read what is no longer there, so they run once more with nothing beside them. What they then write
 * again is their own output.
 */
export async function checkExactFiles<Failure>(checking: Checking<Failure>): Promise<Checked<Failure>> {
  // Asked first: a process that ends after this has been seen, and one that ended before has done its writing.
  const hadCompany = await checking.hasProcesses();
  const start = await checking.look();
  const failures = await checking.run();
  if (failures.length > 0) return { failures, files: await checking.look(), disturbed: [] };

  await checking.endProcesses();
  const middle = await checking.look();
  const { added, rewritten } = differenceOf(start, middle);
  if (rewritten.length === 0 && (added.length === 0 || !hadCompany))
    return { failures, files: middle, disturbed: [] };

  const disturbed = [...rewritten, ...added];
  const again = await checking.run();
  await checking.endProcesses();
  const end = await checking.look();
  const output = new Set(disturbed);
  const isSettled = differenceOf(middle, end).rewritten.every((path) => output.has(path));
  return { failures: again, files: isSettled || again.length > 0 ? end : middle, disturbed };
}
