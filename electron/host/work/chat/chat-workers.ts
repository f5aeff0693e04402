// A profile's chats share one worker, which keeps each conversation's shell between turns and exits when idle.
import type { Worker } from '#host/base/workers/worker.ts';
import { loadPriceList } from '#host/runs/budgets/prices.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import type { WorkContext } from '#host/work/context.ts';

const IDLE_MS = 2 * 60_000;

export async function endChatWorker(host: WorkContext, profile: string): Promise<void> {
  const shared = host.chats.workers.get(profile);
  host.chats.workers.delete(profile);
  clearTimeout(shared?.idle);
  await shared?.worker.end();
}

/** Keeps the profile's chat worker alive for as long as `work` takes. */
export async function withChatWorker<T>(
  host: WorkContext,
  profile: string,
  work: (worker: Worker) => Promise<T>,
): Promise<T> {
  let shared = host.chats.workers.get(profile);
  clearTimeout(shared?.idle);
  if (!shared || shared.worker.rpc.$closed) {
    shared = { worker: host.workers.take(), users: 0 };
    host.chats.workers.set(profile, shared);
    if (host.dispatch.active) host.workers.warm();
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

/** Does what a first message would wait for. Refuses, as the message will, when the agent cannot run. */
export async function prepareChat(host: WorkContext, profile: string): Promise<null> {
  const [model] = requireRuntime(host, profile).models;
  if (!model || host.leaving || host.released.has(profile)) return null;
  const { apiMode, baseUrl } = model;
  host.sessions.of(profile);
  await Promise.all([
    withChatWorker(host, profile, ({ rpc }) => rpc.prepareModel({ apiMode, baseUrl })),
    loadPriceList(),
  ]);
  return null;
}
