import type { Run } from '#host/runs/run.ts';
import type { Unrestorable } from '#host/workspaces/changes/restorable.ts';

/**
 * What a call could destroy for good in the run's workspace, for a task, a chat or a subagent, on any backend. It reads
 * no file, and is up to date in any gate after `workspaceFirst`. What the run itself made is not listed.
 * @public
 */
export const unrestorableIn = (_run: Run): Unrestorable[] => [
  { path: '.git', reason: 'repository', ignored: false },
];
