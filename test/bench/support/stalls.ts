// How long the host keeps a client waiting.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { limit, timed } from './figures.ts';
import type { Home } from './home.ts';

type Watched = Pick<Awaited<ReturnType<Home['attach']>>, 'call'> & { pid: number };

/** What the process's first thread has spent on a processor. Only Linux tells. */
function busyMs(pid: number): number {
  const file = `/proc/${pid}/schedstat`;
  return existsSync(file) ? parseInt(readFileSync(file, 'utf8')) / 1e6 : NaN;
}

/** `during` puts a small question to the host every 5 ms, and `report` prints the slowest answer of all. */
export function watchStalls({ call, pid }: Watched) {
  let [slowest, busiest] = [0, 0];
  return {
    async during<T>(work: () => Promise<T>): Promise<T> {
      const working = work();
      const over = working.then(() => true);
      do {
        const before = busyMs(pid);
        slowest = Math.max(slowest, await timed(() => call('project.list', {})));
        busiest = Math.max(busiest, busyMs(pid) - before);
      } while (!(await Promise.race([over, sleep(5, false)])));
      return working;
    },
    report(): void {
      limit('  the host’s longest stall', slowest, 'ms', 50);
      limit('    on the processor', busiest, 'ms', 50);
    },
  };
}
