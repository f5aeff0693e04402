// Long imports and exports: one at a time, and cut up so that the host goes on answering meanwhile.
import { setImmediate } from 'node:timers/promises';
import { stagingDir } from '#host/agents/profiles/layout.ts';
import { withStaging } from '#host/agents/profiles/staging.ts';
import type { Database } from '#host/base/storage/database.ts';
import { withLock } from '#host/base/utils/lock.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { Refusal } from '#shared/refusal.ts';

/** Imports and exports run one at a time, so each sees all that the last one added. */
export const withScratch = <T>(home: string, work: (scratch: string) => Promise<T>): Promise<T> =>
  withLock(stagingDir(home), () => withStaging(home, work));

const SLICE_MS = 25;

/** Lets everything else have a turn. A host that is asked to quit does not wait for the rest. */
export async function giveWay(host: EdgesContext): Promise<void> {
  await setImmediate();
  if (!host.leaving) return;
  throw new Refusal(
    'Troupe quit before this was finished. Do it again to complete it.',
    'Troupe 在完成之前退出了。请再做一次以完成。',
  );
}

/** Runs `work` in short transactions. It yields wherever what it has written so far may be committed. */
export async function inSlices(host: EdgesContext, db: Database, work: Iterator<void>): Promise<void> {
  const slice = (): boolean => {
    const until = performance.now() + SLICE_MS;
    while (!work.next().done) if (performance.now() > until) return true;
    return false;
  };
  while (db.transaction(slice)) await giveWay(host);
}
