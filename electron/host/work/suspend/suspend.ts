import { suspendRun } from '#host/runs/halt.ts';
import { endChatWorker } from '#host/work/chat/chat-workers.ts';
import { closeRecordings } from '#host/work/chat/recording.ts';
import type { WorkContext } from '#host/work/context.ts';
import { stopSetUps } from '#host/work/tasks/set-up/background.ts';

const RELEASE_GRACE_MS = 2000;

/** Suspends the runs of some profiles, and waits until their ends are stored. The caller holds new runs off. */
export async function suspendRuns(
  host: WorkContext,
  graceMs: number,
  includes: (profile: string) => boolean = () => true,
): Promise<void> {
  const runs = [...host.runs.values()].filter((run) => includes(run.conversation.profile));
  const jobs = [...host.dispatch.jobs.values(), ...host.chats.turns.values()].filter((job) =>
    includes(job.profile),
  );
  await Promise.all([
    stopSetUps(host, includes),
    ...runs.map((run) => suspendRun(run, graceMs)),
    ...jobs.map((job) => job.done),
  ]);
  await closeRecordings(host, includes);
}

/** Does `work`, such as moving a profile's folder, while nothing has that profile's files open. */
export async function withProfileReleased<T>(host: WorkContext, profile: string, work: () => T): Promise<T> {
  host.released.add(profile);
  try {
    await suspendRuns(host, RELEASE_GRACE_MS, (name) => name === profile);
    await endChatWorker(host, profile);
    return await host.profiles.unwatched(() => {
      host.sessions.release(profile);
      return work();
    });
  } finally {
    host.released.delete(profile);
    host.resume();
  }
}
