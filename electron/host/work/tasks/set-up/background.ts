// Work that no run waits for, on worktrees and for schedules.
import type { WorkContext } from '#host/work/context.ts';

/** Starts `work`, unless a job of that name is under way. */
export function inBackground(
  host: WorkContext,
  name: string,
  work: (signal: AbortSignal) => Promise<void>,
): void {
  const { chores } = host.dispatch;
  if (chores.has(name) || host.leaving) return;
  const stop = new AbortController();
  const done = work(stop.signal)
    .catch((error: unknown) => void (stop.signal.aborted || host.fault(error)))
    .finally(() => chores.delete(name));
  chores.set(name, { stop, done });
}

/** Ends the set-ups of these agents' runs, and all background work, which starts again when it is next needed. */
export async function stopSetUps(
  { dispatch }: WorkContext,
  includes: (profile: string) => boolean,
): Promise<void> {
  for (const { profile, stop } of dispatch.setUps.values()) if (includes(profile)) stop.abort();
  for (const { stop } of dispatch.chores.values()) stop.abort();
  await Promise.all(dispatch.chores.values().map(({ done }) => done));
}
