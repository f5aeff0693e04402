import { proxyVariables } from '#network/route.ts';
import type { HostFunctions, ModelAddress } from '#shared/channel.ts';
import { forkWorker, type WorkerProcess } from './process.ts';
import { type Worker, workerOn, type WorkerRpc } from './worker.ts';

/** Starting a process takes the processor from whatever has just begun: a run, or at first the app's window. */
const SPARE_DELAY_MS = 50;
const FIRST_SPARE_DELAY_MS = 1500;

export interface Workers {
  /** The file that a worker runs. */
  entry: string;
  /** A blank worker, for the caller to use for one profile and then end. */
  take(): Worker;
  borrow<T>(work: (rpc: WorkerRpc) => Promise<T>): Promise<T>;
  /** Has a spare ready soon, so that the next run does not wait for a process to start. */
  warm(): void;
  /** New workers use their wait to get ready for such a model, since the next run's is probably like the last one's. */
  expect(model: ModelAddress): void;
  /** Makes the spare of a process that was started before the host. */
  adopt(started: WorkerProcess): void;
  /** Tells every worker of a proxy that may have changed. */
  updateProxy(): void;
  close(): Promise<void>;
}

/** A worker that has gone needs no telling. */
const tellProxy = ({ rpc }: Worker): void => void rpc.setProxyVariables(proxyVariables()).catch(() => {});

export function createWorkers(entry: string, cwd: string, serve: (scope: string) => HostFunctions): Workers {
  const alive = new Set<Worker>();
  let spare: Worker | undefined;
  let delay = FIRST_SPARE_DELAY_MS;
  let expected: ModelAddress | undefined;
  let warming: NodeJS.Timeout | undefined;

  function spawn(started = forkWorker(entry, cwd, expected)): Worker {
    const worker = workerOn(started, serve);
    alive.add(worker);
    void worker.gone.then(() => alive.delete(worker));
    return worker;
  }

  function take(): Worker {
    const worker = spare && !spare.rpc.$closed ? spare : spawn();
    clearTimeout(warming);
    spare = warming = undefined;
    delay = SPARE_DELAY_MS;
    tellProxy(worker);
    return worker;
  }

  return {
    entry,
    take,
    async borrow(work) {
      const worker = take();
      try {
        return await work(worker.rpc);
      } finally {
        void worker.end();
      }
    },
    warm() {
      if (!spare) warming ??= setTimeout(() => (spare = spawn()), delay);
    },
    expect: (model) => void (expected = model),
    adopt: (started) => void (spare = spawn(started)),
    updateProxy: () => alive.forEach(tellProxy),
    async close() {
      clearTimeout(warming);
      await Promise.all([...alive].map((worker) => worker.end()));
    },
  };
}
