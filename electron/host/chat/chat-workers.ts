// A profile's chats share one worker, which keeps each conversation's shell between turns and exits when idle.
import type { Host } from '../host.ts';
import type { Worker } from '../workers/worker.ts';

const IDLE_MS = 2 * 60_000;

export interface ChatWorker {
  worker: Worker;
  users: number;
  idle?: NodeJS.Timeout;
}

export async function endChatWorker(host: Host, profile: string): Promise<void> {
  const shared = host.chats.workers.get(profile);
  host.chats.workers.delete(profile);
  clearTimeout(shared?.idle);
  await shared?.worker.end();
}

/** Keeps the profile's chat worker alive for as long as `work` takes. */
export async function withChatWorker<T>(
  host: Host,
  profile: string,
  work: (worker: Worker) => Promise<T>,
): Promise<T> {
  let shared = host.chats.workers.get(profile);
  clearTimeout(shared?.idle);
  if (!shared || shared.worker.rpc.$closed) {
    shared = { worker: host.workers.take(), users: 0 };
    host.chats.workers.set(profile, shared);
  }
  shared.users += 1;
  try {
    return await work(shared.worker);
  } finally {
    shared.users -= 1;
    if (shared.users === 0 && host.chats.workers.get(profile) === shared) {
      shared.idle = setTimeout(() => void endChatWorker(host, profile), IDLE_MS).unref();
    }
  }
}
