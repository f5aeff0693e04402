import type { HostFunctions } from '#shared/channel.ts';
import { forkWorker, type WorkerProcess } from './process.ts';
import { type Worker, workerOn, type WorkerRpc } from './worker.ts';

export interface Workers {
  /** A blank worker, for the caller to use for one profile and then end. */
  take(): Worker;
  borrow<T>(work: (rpc: WorkerRpc) => Promise<T>): Promise<T>;
  /** Has a spare ready, so that the next run does not wait for a process to start. */
  warm(started?: WorkerProcess): void;
  close(): Promise<void>;
}

export function createWorkers(entry: string, cwd: string, serve: (scope: string) => HostFunctions): Workers {
  const alive = new Set<Worker>();
  let spare: Worker | undefined;

  function spawn(started = forkWorker(entry, cwd)): Worker {
    const worker = workerOn(started, serve);
    alive.add(worker);
    void worker.gone.then(() => alive.delete(worker));
    return worker;
  }

  function take(): Worker {
    const worker = spare && !spare.rpc.$closed ? spare : spawn();
    spare = undefined;
    return worker;
  }

  return {
    take,
    async borrow(work) {
      const worker = take();
      try {
        return await work(worker.rpc);
      } finally {
        void worker.end();
      }
    },
    warm(started) {
      spare ??= spawn(started);
    },
    async close() {
      await Promise.all([...alive].map((worker) => worker.end()));
    },
  };
}
