import { existsSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import type { WorkContext } from '#host/work/context.ts';
import { wake } from '#host/work/tasks/dispatch/dispatcher.ts';
import type { Repository } from '#host/workspaces/git/worktree.ts';

/** While the board is worked, git is read again when a target moves, so that a merge by hand shows at once. */
export function watchBranches(host: WorkContext, { machine, store }: Repository, target: string): void {
  const { merges } = host;
  const ref = join(store, 'refs', 'heads', target);
  if (
    machine.remote ||
    !host.dispatch.active ||
    host.leaving ||
    merges.watchers.has(ref) ||
    !existsSync(dirname(ref))
  )
    return;
  const watcher = watch(dirname(ref), { persistent: false }, (_event, name) => {
    if (name && join(dirname(ref), name) !== ref) return;
    merges.isStale = true;
    wake(host);
  });
  merges.watchers.set(
    ref,
    watcher.on('error', () => merges.watchers.delete(ref)),
  );
}
