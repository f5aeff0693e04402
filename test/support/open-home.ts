import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { connect } from '#host/app/link/connect.ts';
import { temporaryFolder, WORKER } from './cli.ts';

/** A real host on a new home, with nothing dispatching. */
export async function openHome() {
  const home = join(temporaryFolder(), 'home');
  const client = await connect({ home, role: 'command', workerEntry: WORKER });
  onTestFinished(() => client.close());
  return { home, call: client.call };
}
