// The dispatcher wakes when something has changed or a known wait is over. It never polls.
import { endScope } from '#backends/index.ts';
import { stopRun } from '#host/runs/halt.ts';
import { nudgeRuns } from '#host/runs/run.ts';
import { nextRetryAfter } from '#host/state/board/lists.ts';
import { openRuns } from '#host/state/board/run-records.ts';
import type { BoardChange } from '#host/state/databases/board.ts';
import type { Dispatch, WorkContext } from '#host/work/context.ts';
import { recoverLease } from '#host/workspaces/leases/lease.ts';
import { settleRun } from '../outcomes.ts';
import { runTask } from '../run-task.ts';
import { addNews, createNews, publish } from './publish.ts';
import { nextTask } from './queue.ts';
import { endOrHold, endRemoteProcesses } from './remote-runs.ts';

/** Timers stand still while the computer sleeps, so the clock is read this often while anything waits for a time. */
const LONGEST_NAP_MS = 60_000;
/** No event says that a full disk has room again. */
const AFTER_FAULT_MS = 5000;

export const createDispatch = (): Dispatch => ({
  active: false,
  jobs: new Map(),
  setUps: new Map(),
  watches: new Map(),
  chores: new Map(),
  cooldowns: new Map(),
  unanswered: new Map(),
  news: createNews(),
});

function track(host: WorkContext, run: number, profile: string, work: Promise<void>): void {
  const { jobs } = host.dispatch;
  jobs.set(run, { profile, done: work.catch(host.fault).finally(() => jobs.delete(run)) });
}

/** Runs that an earlier host left open go back in line, once their processes are confirmed dead. */
export function recoverRuns(host: WorkContext): void {
  for (const run of openRuns(host.board)) {
    settleRun(host, run, { kind: 'halted' });
    track(
      host,
      run.id,
      run.profile,
      endScope(run.scope).then(async () => {
        const trouble = await endRemoteProcesses(host, run);
        if (!trouble) await recoverLease(host, run.task);
        endOrHold(host, run, trouble);
      }),
    );
  }
}

/** `wanted` is a time at which something other than a card needs a look. */
function setAlarm(host: WorkContext, wanted: number): void {
  const { dispatch } = host;
  const now = Date.now();
  const retry = nextRetryAfter(host.board, now);
  const cooldowns = [...dispatch.cooldowns.values()].map(({ until }) => until).filter((until) => until > now);
  const next = Math.min(wanted, retry ?? Infinity, ...cooldowns);
  if (next < Infinity)
    dispatch.alarm = setTimeout(() => wake(host), Math.min(next - now + 1, LONGEST_NAP_MS));
}

function pass(host: WorkContext): void {
  const { dispatch } = host;
  clearTimeout(dispatch.alarm);
  if (dispatch.active && !host.leaving) {
    // The alarm is set first. Otherwise a wait could end after its task was looked at, and be missed by both.
    setAlarm(host, Math.min(...host.features.timedJobs.map((job) => job(host))));
    for (let card = nextTask(host); card; card = nextTask(host)) {
      const job = runTask(host, card);
      if (job) track(host, job.run, card.agent, job.done);
    }
    host.workers.warm();
  }
  nudgeRuns(host);
  for (const followUp of host.features.followUps) followUp(host);
  publish(host);
}

/** Looks at the board soon. Changes made in one turn of the event loop share one look. */
export function wake(host: WorkContext): void {
  if (host.dispatch.isClosed) return;
  host.dispatch.pass ??= setImmediate(() => {
    try {
      pass(host);
    } catch (error) {
      host.fault(error);
      clearTimeout(host.dispatch.alarm);
      host.dispatch.alarm = setTimeout(() => wake(host), AFTER_FAULT_MS);
    } finally {
      host.dispatch.pass = undefined;
    }
  });
}

export function actOn(host: WorkContext, change: BoardChange): void {
  if (change.kind === 'run_closed') {
    const run = host.runs.values().find(({ owner }) => owner.claim?.run === change.run);
    if (run) void stopRun(run);
    host.dispatch.setUps.get(change.run)?.stop.abort();
  } else {
    addNews(host.dispatch.news, change);
  }
  wake(host);
}

export function closeDispatch(host: WorkContext): void {
  host.dispatch.isClosed = true;
  clearImmediate(host.dispatch.pass);
  clearTimeout(host.dispatch.alarm);
  for (const { watcher } of host.dispatch.watches.values()) watcher.close();
  publish(host);
}
