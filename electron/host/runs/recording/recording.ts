import type { ToolGate } from '#host/runs/context.ts';
import type { Run } from '#host/runs/run.ts';
import type { Unrestorable } from '#host/workspaces/changes/restorable.ts';
import { phraseOf } from '#shared/refusal.ts';

/** No tool of a task's run starts before its workspace has been recorded, so that what it changes can be undone. */
export const workspaceFirst: ToolGate = ({ run }) =>
  run.owner.claim?.lease.beforeTool().then(
    () => undefined,
    (error: unknown) => ({ text: `Not run: ${phraseOf(error).en}`, isError: true }),
  );

/**
 * What a call could destroy for good in the run's workspace, for a task, a chat or a subagent, on any backend. It reads
 * no file, and is up to date in any gate after `workspaceFirst`. What the run itself made is not listed.
 * @public
 */
export const unrestorableIn = (_run: Run): Unrestorable[] => [
  { path: '.git', reason: 'repository', ignored: false },
];
