// What each conversation has running in the background, as its worker reports it.
import type { Handlers } from '#host/base/handlers.ts';
import type { ProcessGroup, RunsContext } from '#host/runs/context.ts';
import { rootOf, type Run, runInWorker, runKey, type RunStart } from '#host/runs/run.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import { hasSession, readValue, storeValue } from '#host/state/sessions/sessions.ts';
import type { BackgroundProcess, ListedProcess, processApi } from '#shared/api/processes.ts';
import { Refusal } from '#shared/refusal.ts';

function openGroup(host: RunsContext, run: Run): ProcessGroup {
  const { conversation, owner, worker } = run;
  const { promise: dissolved, resolve } = Promise.withResolvers<void>();
  const group: ProcessGroup = {
    conversation,
    task: owner.claim?.task ?? null,
    root: runKey(rootOf(run).conversation),
    worker,
    running: [],
    dissolve() {
      resolve();
      if (host.processes.delete(group)) host.emit({ type: 'processes.changed' });
    },
  };
  host.processes.add(group);
  void worker.gone.then(() => group.dissolve());
  rootOf(run).owner.keepWorker?.(dissolved);
  return group;
}

const groupOf = (host: RunsContext, scope: string, session: string): ProcessGroup | undefined =>
  host.processes
    .values()
    .find(({ worker, conversation }) => worker.scope === scope && conversation.session === session);

/** Only a live run starts a process, but one may end at any time. */
export function recordProcesses(
  host: RunsContext,
  scope: string,
  session: string,
  running: BackgroundProcess[],
): void {
  const run = runInWorker(host, scope, session);
  const group = groupOf(host, scope, session) ?? (run && openGroup(host, run));
  if (!group) return;
  group.running = running;
  if (running.length === 0) group.dissolve();
  else host.emit({ type: 'processes.changed' });
  if (hasSession(group.conversation, session)) storeValue(group.conversation, 'processes', running);
}

/** A conversation that goes on in a new worker hears what ended with the old one. */
export function tellOfLostProcesses(host: RunsContext, { conversation, worker }: RunStart): void {
  const lost = readValue(conversation, 'processes');
  if (!lost?.length || groupOf(host, worker.scope, conversation.session)) return;
  const lines = lost.map(({ id, command }) => `- ${id}: ${command}`);
  conversation.db.transaction(() => {
    storeValue(conversation, 'processes', []);
    enqueue(conversation, {
      origin: 'runtime',
      text: `Your background processes ended when your last run did. Start again any that you still need:\n${lines.join('\n')}`,
    });
  });
}

const listed = ({ conversation: { profile, session }, task, running }: ProcessGroup): ListedProcess[] =>
  running.map((one) => ({ ...one, profile, session, task }));

export const listProcesses = (host: RunsContext): ListedProcess[] =>
  [...host.processes].flatMap(listed).toSorted((a, b) => a.startedAt - b.startedAt);

export async function stopProcess(host: RunsContext, id: string): Promise<ListedProcess> {
  for (const group of host.processes) {
    const found = listed(group).find((one) => one.id === id);
    if (!found) continue;
    await group.worker.rpc.stopProcess(found.session, id);
    return found;
  }
  throw new Refusal(
    `No background process "${id}" is running; it may have ended. Look in its chat or task, or run: troupe process list`,
    `后台进程“${id}”未在运行，它可能已经结束。`,
  );
}

/** Those that a chat or its subagents have started since a time. A worker that has gone left none. */
export function stopProcessesSince(host: RunsContext, chat: Conversation, time: number): void {
  for (const { root, worker, conversation, running } of host.processes)
    for (const { id, startedAt } of running)
      if (root === runKey(chat) && startedAt >= time)
        worker.rpc.stopProcess(conversation.session, id).catch(() => {});
}

export const processHandlers: Handlers<typeof processApi, RunsContext> = {
  'process.list'(host, { profile, session }) {
    if (profile !== undefined) host.profiles.require(profile);
    return listProcesses(host).filter(
      (one) => one.profile === (profile ?? one.profile) && one.session === (session ?? one.session),
    );
  },
  'process.stop': (host, { id }) => stopProcess(host, id),
};
