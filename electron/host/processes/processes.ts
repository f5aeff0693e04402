// What each conversation has running in the background, as its worker reports it.
import type { BackgroundProcess, ListedProcess } from '#shared/api/processes.ts';
import { Refusal } from '#shared/refusal.ts';
import { withChatWorker } from '../chat/chat-workers.ts';
import type { Host } from '../host.ts';
import type { Run } from '../runs/run.ts';
import type { Conversation } from '../sessions/histories.ts';
import { enqueue } from '../sessions/queue.ts';
import { hasSession, readValue, storeValue } from '../sessions/sessions.ts';
import type { Worker } from '../workers/worker.ts';

/** A conversation with processes running. It lasts until they have all ended, or their worker has. */
export interface ProcessGroup {
  conversation: Conversation;
  task: string | null;
  worker: Worker;
  running: BackgroundProcess[];
  dissolve(): void;
}

function openGroup(host: Host, { conversation, owner, worker }: Run): ProcessGroup {
  const { promise: dissolved, resolve } = Promise.withResolvers<void>();
  const group: ProcessGroup = {
    conversation,
    task: owner.card?.task ?? null,
    worker,
    running: [],
    dissolve() {
      resolve();
      if (host.processes.delete(group)) host.emit({ type: 'processes.changed' });
    },
  };
  host.processes.add(group);
  void worker.gone.then(() => group.dissolve());
  if (host.chats.workers.get(conversation.profile)?.worker === worker) {
    void withChatWorker(host, conversation.profile, () => dissolved);
  }
  return group;
}

const groupOf = (host: Host, scope: string, session: string): ProcessGroup | undefined =>
  host.processes
    .values()
    .find(({ worker, conversation }) => worker.scope === scope && conversation.session === session);

/** Only a live run starts a process, but one may end at any time. */
export function recordProcesses(
  host: Host,
  scope: string,
  session: string,
  running: BackgroundProcess[],
): void {
  const run = host.runs
    .values()
    .find(({ worker, conversation }) => worker.scope === scope && conversation.session === session);
  const group = groupOf(host, scope, session) ?? (run && openGroup(host, run));
  if (!group) return;
  group.running = running;
  if (running.length === 0) group.dissolve();
  else host.emit({ type: 'processes.changed' });
  if (hasSession(group.conversation, session)) storeValue(group.conversation, 'processes', running);
}

/** A conversation that goes on in a new worker hears what ended with the old one. */
export function tellOfLostProcesses(host: Host, conversation: Conversation, worker: Worker): void {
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

export const listProcesses = (host: Host): ListedProcess[] =>
  [...host.processes].flatMap(listed).toSorted((a, b) => a.startedAt - b.startedAt);

export async function stopProcess(host: Host, id: string): Promise<ListedProcess> {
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
