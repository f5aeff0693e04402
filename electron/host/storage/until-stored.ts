import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../host.ts';
import { StorageFault } from './faults.ts';

const RETRY_MS = 2000;

/** For a write that nobody will ask for again: it waits out a full disk. A host that leaves hands it to the next. */
export async function untilStored(host: Host, write: () => void): Promise<void> {
  for (let tries = 0; ; tries += 1) {
    try {
      return write();
    } catch (error) {
      if (!(error instanceof StorageFault) || error.damaged || host.leaving) throw error;
      if (tries === 0) host.fault(error);
    }
    await sleep(RETRY_MS);
  }
}
