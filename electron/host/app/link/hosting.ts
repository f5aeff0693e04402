// A client that holds the home's lock is the host too, until it leaves or gives way to a longer-lived one.
import { setImmediate } from 'node:timers/promises';
import { closeHost, type HostOptions, windDown } from '#host/app/host.ts';
import type { WorkerProcess } from '#host/base/workers/process.ts';
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import { openClientRegistry } from './clients.ts';
import { listen } from './listen.ts';
import type { Link } from './wire.ts';

/** How long a command that an agent has started may take to finish, when another client will carry on. */
const HANDOVER_GRACE_MS = 15_000;
/** The same when the person is quitting. */
const QUIT_GRACE_MS = 1000;

const staysLong = (role: Role): boolean => role === 'app' || role === 'gateway';

export async function beHost(
  options: HostOptions,
  listener: (event: HostEvent) => void,
  unlock: () => void,
  firstWorker?: WorkerProcess,
): Promise<Link> {
  const gone = Promise.withResolvers<void>();
  let leaving: Promise<void> | undefined;

  const registry = openClientRegistry(options, (role) => {
    if (staysLong(role) && !staysLong(options.role)) leave(HANDOVER_GRACE_MS).catch(registry.host.fault);
  });
  if (firstWorker) registry.host.workers.adopt(firstWorker);
  const stopListening = await listen(options.home, registry);
  const own = registry.attach(options.role, process.pid, listener);

  async function depart(graceMs: number): Promise<void> {
    try {
      await windDown(registry.host, graceMs);
      await registry.shut();
      await closeHost(registry.host);
      // The last answers reach their sockets in this turn of the event loop.
      await setImmediate();
      await stopListening();
    } finally {
      unlock();
      gone.resolve();
    }
  }

  function leave(graceMs: number): Promise<void> {
    return (leaving ??= depart(graceMs));
  }

  return {
    request: (request) => own.request(request),
    gone: gone.promise,
    async close(now) {
      own.detach();
      if (!now) await Promise.race([registry.answered(), gone.promise]);
      await leave(!now && registry.hasClients() ? HANDOVER_GRACE_MS : QUIT_GRACE_MS);
    },
  };
}
