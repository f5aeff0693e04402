import { Refusal } from '#shared/refusal.ts';
import type { Job, JobEnd } from '../backend.ts';
import type { Channel } from '../transport.ts';
import { openLane, type JobRequest, type Lane } from './lane.ts';
import { LANE_COMMAND } from './scripts.ts';
import type { Environment } from './state.ts';

/** Gives each job a lane to itself, and opens another only when all are taken. */
export interface Pool {
  run(request: JobRequest): Job;
  environment(): Promise<Environment>;
  hasProcesses(): Promise<boolean>;
  /** Closes the lanes whose jobs have anything running, and so ends all of that. */
  endProcesses(): Promise<void>;
  close(): Promise<void>;
}

export const backendClosed = (): Refusal =>
  new Refusal('The backend has closed, so nothing was run.', '后端已关闭，未执行任何操作。');

export function lanePool(
  openChannel: (script: string) => Promise<Channel>,
  scope: string,
  env: Record<string, string>,
): Pool {
  const lanes = new Set<Lane>();
  let closed = false;

  /** A container may stop by itself just as a lane starts in it. Nothing has run yet, so a second try is safe. */
  async function open(): Promise<Lane> {
    const channel = await openChannel(LANE_COMMAND);
    return openLane(channel, scope, env).catch(async () =>
      openLane(await openChannel(LANE_COMMAND), scope, env),
    );
  }

  /** `work` is called in the same tick as the lane is chosen, so that two jobs never choose the same one. */
  async function withLane<T>(work: (lane: Lane) => T | Promise<T>): Promise<T> {
    if (closed) throw backendClosed();
    const idle = lanes.values().find((lane) => lane.isIdle());
    if (idle) return work(idle);
    const lane = await open();
    if (closed) {
      await lane.close();
      throw backendClosed();
    }
    lanes.add(lane);
    void lane.closed.then(() => lanes.delete(lane));
    return work(lane);
  }

  async function lanesInUse(): Promise<Lane[]> {
    const all = [...lanes];
    const answers = await Promise.all(all.map((lane) => lane.hasProcesses()));
    return all.filter((_, at) => answers[at]);
  }

  async function endProcesses(): Promise<void> {
    const ending = await lanesInUse();
    if (ending.length === 0) return;
    for (const lane of ending) lanes.delete(lane);
    try {
      // A container goes with its last lane, and takes along what was installed in it.
      await withLane(() => {});
    } finally {
      await Promise.all(ending.map((lane) => lane.close()));
    }
  }

  return {
    run(request) {
      const unstarted = Promise.withResolvers<JobEnd>();
      let job: Job | undefined;
      let stopped = false;
      let input = '';
      const started = withLane((lane) => {
        if (stopped) return unstarted.promise;
        job = lane.run(request);
        if (input) job.write(input);
        return job.ended;
      });
      return {
        ended: Promise.race([started, unstarted.promise]),
        write(text) {
          if (job) job.write(text);
          else input += text;
        },
        stop() {
          stopped = true;
          if (job) job.stop();
          else unstarted.resolve({ kind: 'stopped' });
        },
      };
    },
    environment: () => withLane((lane) => lane.environment),
    hasProcesses: async () => (await lanesInUse()).length > 0,
    endProcesses,
    async close() {
      closed = true;
      await Promise.all(lanes.values().map((lane) => lane.close()));
    },
  };
}
