// What an undo can bring back, for whoever has to ask before the rest is destroyed.
//
// Everything inside a task's or a chat's workspace can be restored, whatever its size or name, and a repository in a
// subfolder too, but for what `unrestorableIn` in runs/recording lists. Nothing outside the workspace can be.
import { fileIn, type Listing } from '#host/state/changes/entry.ts';

/**
 * - `repository`: the workspace's own `.git`, with its stashes and branches.
 * - `cache`: one of `CACHES`, such as `node_modules`, which a tool makes again.
 * - `secret`: the person's credentials, or Troupe's home.
 * - `too_large`: a file past the limits in `LIMITS`, or one that the disk had no room for or that could not be read.
 * - `too_many`: a folder that lies past the limit on entries.
 */
export type LossReason = 'repository' | 'cache' | 'secret' | 'too_large' | 'too_many';

/** Something that is in the workspace now, and that no undo could bring back. */
export interface Unrestorable {
  /** Inside the workspace, with forward slashes. A folder stands for all that it holds, and `''` for everything. */
  path: string;
  reason: LossReason;
  /** Git ignores it. */
  ignored: boolean;
}

/** `made` has the paths that are the run's own work. */
export function unrestorableOf(known: Listing, made: Set<string>): Unrestorable[] {
  const losses: Unrestorable[] = [];
  for (const [path, entry] of known) {
    const reason = entry.unread ?? (fileIn(entry) && !entry.hash ? 'too_large' : undefined);
    if (reason && !made.has(path)) losses.push({ path, reason, ignored: entry.ignored ?? false });
  }
  return losses;
}
