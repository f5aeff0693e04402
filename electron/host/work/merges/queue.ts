// Starts a batch in each repository that has work waiting, while the board is worked or somebody waits for a merge.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  dueMerges,
  FOR_GOOD,
  followedTasks,
  mergeStateOf,
  queuedMerges,
  unreadTasks,
} from '#host/state/board/merges.ts';
import { readTask } from '#host/state/board/tasks.ts';
import type { Merges, WorkContext } from '#host/work/context.ts';
import { wake } from '#host/work/tasks/dispatch/dispatcher.ts';
import { mergeBatch } from './batch.ts';
import { follow, followLocal } from './follow.ts';
import { showInInbox } from './inbox.ts';
import { placeOf } from './places.ts';

export const createMerges = (): Merges => ({
  jobs: new Map(),
  reads: new Set(),
  waiters: new Set(),
  watchers: new Map(),
  isStale: true,
  stop: new AbortController(),
});

const AFTER_FAULT_MS = 5000;
const PATIENCE_MS = 5000;

function start(host: WorkContext, key: string, work: () => Promise<void> | undefined): void {
  const { jobs, stop } = host.merges;
  if (jobs.has(key)) return;
  const job = (async () => work())()
    .catch(async (error: unknown) => {
      host.fault(error);
      // Such as a full disk, which a try at once would only meet again.
      await sleep(AFTER_FAULT_MS, undefined, { signal: stop.signal }).catch(() => {});
    })
    .finally(() => {
      jobs.delete(key);
      wake(host);
    });
  jobs.set(key, job);
}

/** Runs after every change to the board. */
export function workQueue(host: WorkContext): void {
  const { board, merges } = host;
  if (host.leaving) return;
  const placeOfTask = (id: string): string => placeOf(host, readTask(board, id));
  if (host.dispatch.active) {
    for (const [place, ids] of Map.groupBy(unreadTasks(board), placeOfTask))
      start(host, `read ${place}`, () => follow(host, ids));
    if (merges.isStale && followedTasks(board).length > 0)
      start(host, 'read', () => {
        merges.isStale = false;
        return followLocal(host);
      });
  }
  const awaited = [...merges.waiters].flatMap(({ ids }) => ids);
  const due = dueMerges(board);
  for (const row of due)
    if (host.dispatch.active || awaited.includes(row.task))
      start(host, placeOfTask(row.task), () => mergeBatch(host, row));
  showInInbox(board);
  const isUnderWay = (id: string): boolean =>
    due.some(({ task }) => task === id) || mergeStateOf(board, id)?.state === 'checking';
  for (const waiter of merges.waiters) {
    if (waiter.ids.some(isUnderWay)) continue;
    merges.waiters.delete(waiter);
    waiter.resolve();
  }
}

/** When the next held task is due. */
export const nextMergeTry = ({ board }: WorkContext): number =>
  Math.min(
    ...queuedMerges(board)
      .map(({ heldUntil }) => heldUntil ?? 0)
      .filter((until) => until > Date.now() && until !== FOR_GOOD),
  );

/** A host that is leaving never resolves it: the client asks the next one, which goes on with the queue. */
export function untilWorked(host: WorkContext, ids: string[]): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  host.merges.waiters.add({ ids, resolve });
  wake(host);
  return promise;
}

/** Stops the checks. Whatever takes longer to end is left to the next host, as after a crash. */
export async function stopMerges({ merges }: WorkContext): Promise<void> {
  merges.stop.abort();
  for (const watcher of merges.watchers.values()) watcher.close();
  const ended = Promise.allSettled([...merges.jobs.values(), ...merges.reads]);
  await Promise.race([ended, sleep(PATIENCE_MS, undefined, { ref: false })]);
}
