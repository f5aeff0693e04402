// Copies many small files end to end into one, on threads of its own.
import { on } from 'node:events';
import { open } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

const MOST_THREADS = 4;
/** So that a thread has work while the host is busy with something else. */
const BATCHES_AHEAD = 4;

export interface Batch {
  files: (string | Uint8Array)[];
  sizes: number[];
  /** Where the first one goes. */
  at: number;
}

/** Null for a file that could not be read, or whose size is another by now. */
export type Hashes = (string | null)[];

/** Makes the file `target`. It is not flushed. `workerEntry` lies beside the thread's code. */
export async function packInto(
  target: string,
  workerEntry: string,
  jobs: IteratorObject<[Batch, (hashes: Hashes) => void]>,
): Promise<void> {
  const file = await open(target, 'wx', 0o600);
  async function drain(): Promise<void> {
    const thread = new Worker(join(workerEntry, '../packer.js'), { workerData: file.fd, execArgv: [] });
    const answers = on(thread, 'message');
    async function feed(): Promise<void> {
      for (const [batch, onDone] of jobs) {
        thread.postMessage(batch, []);
        onDone(((await answers.next()).value as [Hashes])[0]);
      }
    }
    try {
      await Promise.all(Array.from({ length: BATCHES_AHEAD }, feed));
    } finally {
      await thread.on('error', () => {}).terminate();
    }
  }
  const threads = Array.from({ length: Math.min(MOST_THREADS, availableParallelism()) }, drain);
  await Promise.allSettled(threads);
  await file.close();
  await Promise.all(threads);
}
