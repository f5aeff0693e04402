import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { connect } from '#host/connect.ts';
import { temporaryFolder } from '#test/support/cli.ts';

/** A real host on a new home, with nothing dispatching. */
export async function openHome() {
  const home = join(temporaryFolder(), 'home');
  const workerEntry = join(import.meta.dirname, '../../../out/main/worker.js');
  const client = await connect({ home, role: 'command', workerEntry });
  onTestFinished(() => client.close());
  return { home, call: client.call };
}
