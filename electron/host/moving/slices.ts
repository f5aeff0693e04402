// Long work on a database, cut up so that the host goes on answering meanwhile.
import { setImmediate } from 'node:timers/promises';
import { Refusal } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import type { Database } from '../storage/database.ts';

const SLICE_MS = 25;

/** Lets everything else have a turn. A host that is asked to quit does not wait for the rest. */
export async function giveWay(host: Host): Promise<void> {
  await setImmediate();
  if (!host.leaving) return;
  throw new Refusal(
    'Troupe quit before this was finished. Do it again to complete it.',
    'Troupe 在完成之前退出了。请再做一次以完成。',
  );
}

/** Runs `work` in short transactions. It yields wherever what it has written so far may be committed. */
export async function inSlices(host: Host, db: Database, work: Iterator<void>): Promise<void> {
  const slice = (): boolean => {
    const until = performance.now() + SLICE_MS;
    while (!work.next().done) if (performance.now() > until) return true;
    return false;
  };
  while (db.transaction(slice)) await giveWay(host);
}
