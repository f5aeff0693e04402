// The way into a home. Whoever finds no host becomes it; everybody else is its client, and outlives it.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostOptions } from '#host/app/host.ts';
import { forkWorker } from '#host/base/workers/process.ts';
import type { HostEvent } from '#shared/api/events.ts';
import type { HostClient, Result } from '#shared/api/index.ts';
import { type Answer, Refusal, unwrap } from '#shared/refusal.ts';
import { dial } from './dial.ts';
import type { Link } from './wire.ts';

/** How long a lock may be held with nobody answering: more than any host takes to start or to leave. */
const PATIENCE_MS = 60_000;
/** A command waits this long before it takes a freed lock, so that an app or a gateway gets it first. */
const DEFERENCE_MS = 100;

export interface HomeClient extends HostClient {
  /** A client that is the host first answers the others, unless `now`; then their calls go to the next host. */
  close(options?: { now?: boolean }): Promise<void>;
}

async function tryHosting(
  options: HostOptions,
  listener: (event: HostEvent) => void,
): Promise<Link | undefined> {
  const first = options.eager ? forkWorker(options.workerEntry, options.home) : undefined;
  let unlock: (() => void) | undefined;
  let link: Link | undefined;
  try {
    // A mere client loads neither SQLite nor the host.
    unlock = (await import('#host/base/storage/file-lock.ts')).tryLock(options.home);
    link = unlock && (await (await import('./hosting.ts')).beHost(options, listener, unlock, first));
    return link;
  } finally {
    if (!link) {
      first?.child.kill();
      unlock?.();
    }
  }
}

async function establish(options: HostOptions, listener: (event: HostEvent) => void): Promise<Link> {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  // Only the first try starts a worker, which needs the home for its folder.
  for (let eager = options.eager && existsSync(options.home); !patience.aborted; eager = false) {
    const link =
      (await dial(options.home, options.role, listener, patience)) ??
      (await tryHosting({ ...options, eager }, listener));
    if (link) return link;
    // Uneven, so that two clients whose tries collided do not collide again.
    await sleep(10 + Math.random() * 30);
  }
  throw new Refusal(
    `Another Troupe process holds ${options.home} but does not answer. Resume or quit it, then try again.`,
    `另一个 Troupe 进程占用着 ${options.home}，却没有响应。请恢复或退出它后重试。`,
  );
}

export async function connect(options: HostOptions): Promise<HomeClient> {
  const listeners = new Set<(event: HostEvent) => void>();
  const emit = (event: HostEvent): void => listeners.forEach((listener) => listener(event));
  /** Wakes the calls that the present host has not answered, when it goes. */
  const unanswered = new Set<(answer: undefined) => void>();
  let closed = false;
  let current: Promise<Link | undefined>;

  function follow(link: Link): Link {
    void link.gone.then(() => {
      current = reconnect();
      // If that fails, clients hear why when they load their state again.
      void current.catch(() => {}).then(() => closed || emit({ type: 'reconnected' }));
      for (const retry of unanswered) retry(undefined);
    });
    return link;
  }

  async function reconnect(): Promise<Link | undefined> {
    if (!closed && options.role !== 'app' && options.role !== 'gateway') await sleep(DEFERENCE_MS);
    return closed ? undefined : follow(await establish(options, emit));
  }

  async function ask(id: string, method: string, params: unknown): Promise<Answer<unknown>> {
    const asked = current;
    const link = await asked;
    if (!link) throw new Refusal('Troupe is closing.', 'Troupe 正在退出。');
    const { promise, resolve } = Promise.withResolvers<Answer<unknown> | undefined>();
    unanswered.add(resolve);
    if (asked === current) link.request({ id, method, params }).then(resolve, () => {});
    else resolve(undefined);
    const answer = await promise;
    unanswered.delete(resolve);
    return answer ?? ask(id, method, params);
  }

  current = Promise.resolve(follow(await establish(options, emit)));
  return {
    call: async (name, params) => unwrap(await ask(randomUUID(), name, params)) as Result<typeof name>,
    on(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    async close({ now = false } = {}) {
      closed = true;
      await (await current.catch(() => undefined))?.close(now);
    },
  };
}
