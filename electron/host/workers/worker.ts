import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { type BirpcReturn, createBirpc } from 'birpc';
import { endScope } from '#backends/index.ts';
import { baseEnvironment } from '#backends/local/environment.ts';
import type { HostFunctions, WorkerFunctions } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';

const KEPT_STDERR = 2000;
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

function deathOf(cause: string, stderr: string): Refusal {
  const tail = stderr.trim() && ` ${stderr.trim()}`;
  return new Refusal(
    `The worker process ended unexpectedly (${cause}).${tail}`,
    `工作进程意外退出（${cause}）。${tail}`,
  );
}

/** Starts a blank worker: it learns of a profile, and of that profile's secrets, only over its channel. */
export function spawnWorker(entry: string, cwd: string, serve: (scope: string) => HostFunctions): Worker {
  const scope = randomUUID();
  const child = fork(entry, {
    cwd,
    env: { ...baseEnvironment(), ELECTRON_RUN_AS_NODE: '1', TROUPE_SCOPE: scope },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // Out of the terminal's process group, so that Ctrl-C reaches the host, which ends runs in good order.
    detached: process.platform !== 'win32',
  });

  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });

  const rpc = createBirpc<WorkerFunctions, HostFunctions>(serve(scope), {
    // A send fails only when the process has gone, which its exit reports.
    post: (message: object) => child.send(message, () => {}),
    on: (receive) => child.on('message', receive),
    timeout: -1,
  });

  const exited = new Promise<string>((resolve) => {
    child.on('exit', (status, signal) => resolve(signal ?? `exit status ${status}`));
    child.on('error', (error) => resolve(error.message));
  });
  const gone = exited.then(async (cause) => {
    rpc.$close(deathOf(cause, stderr));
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
