import { type BirpcReturn, createBirpc } from 'birpc';
import { endScope } from '#backends/index.ts';
import type { HostFunctions, WorkerFunctions } from '#shared/channel.ts';
import type { WorkerProcess } from './process.ts';

/** How long a worker has to close its backends before it is killed. */
const EXIT_GRACE_MS = 3000;

export type WorkerRpc = BirpcReturn<WorkerFunctions, HostFunctions>;

export interface Worker {
  pid: number | null;
  /** Marks the worker and everything that it starts. */
  scope: string;
  /** Calls reject, with the cause, once the process has gone. */
  rpc: WorkerRpc;
  /** Resolves when the worker and all that it started are confirmed dead. */
  gone: Promise<void>;
  end(): Promise<void>;
}

export function workerOn(
  { child, scope, exited }: WorkerProcess,
  serve: (scope: string) => HostFunctions,
): Worker {
  const rpc = createBirpc<WorkerFunctions, HostFunctions>(serve(scope), {
    // A send fails only when the process has gone, which its exit reports.
    post: (message: object) => child.send(message, () => {}),
    on: (receive) => child.on('message', receive),
    timeout: -1,
  });

  const gone = exited.then(async (death) => {
    rpc.$close(death);
    await endScope(scope);
  });

  return {
    pid: child.pid ?? null,
    scope,
    rpc,
    gone,
    async end() {
      if (child.connected) child.disconnect();
      const overdue = setTimeout(() => child.kill('SIGKILL'), EXIT_GRACE_MS);
      await gone.finally(() => clearTimeout(overdue));
    },
  };
}
