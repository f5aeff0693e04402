// The dispatcher wakes when something has changed or a known wait is over. It never polls.
import { endScope } from '#backends/index.ts';
import { endAfar, endOrHold } from '../backends/far-runs.ts';
import type { BoardChange } from '../board/board.ts';
import { openRuns } from '../board/run-records.ts';
import type { Host } from '../host.ts';
import { makeOwedReports } from '../lead/chat-reports.ts';
import { stopRun } from '../runs/halt.ts';
import { fireSchedules } from '../schedules/fire.ts';
import { nudgeRuns } from '../subagents/supervise.ts';
import { resumeFunded } from '../usage/funding.ts';
import { recoverStay } from '../workspaces/stay.ts';
import type { Cooldowns } from './cooldowns.ts';
import { settleRun } from './outcomes.ts';
import { createNews, type News, publish } from './publish.ts';
import { nextCard, QUEUED } from './queue.ts';
import { workCard } from './task-run.ts';

/** Timers stand still while the computer sleeps, so the clock is read this often while anything waits for a time. */
const LONGEST_NAP_MS = 60_000;
/** No event says that a full disk has room again. */
const AFTER_FAULT_MS = 5000;

export interface Dispatch {
  /** Whether a client that wants the board worked is attached. */
  active: boolean;
  /** The open runs that this host is seeing to their end, by the board's run id. */
  jobs: Map<number, { profile: string; done: Promise<void> }>;
  cooldowns: Cooldowns;
  news: News;
  pass?: NodeJS.Immediate;
  alarm?: NodeJS.Timeout;
}

export const createDispatch = (): Dispatch => ({
  active: false,
  jobs: new Map(),
  cooldowns: new Map(),
  news: createNews(),
});

function track(host: Host, run: number, profile: string, work: Promise<void>): void {
  const { jobs } = host.dispatch;
  jobs.set(run, { profile, done: work.catch(host.fault).finally(() => jobs.delete(run)) });
}

/** Runs that an earlier host left open go back in line, once their processes are confirmed dead. */
export function recoverRuns(host: Host): void {
  for (const run of openRuns(host.board)) {
    settleRun(host, run, { kind: 'halted' });
    track(
      host,
      run.id,
      run.profile,
      endScope(run.scope).then(async () => {
        const trouble = await endAfar(host, run);
        if (!trouble) await recoverStay(host, run.task);
        endOrHold(host, run, trouble);
      }),
    );
  }
}

/** `wanted` is a time at which something other than a card needs a look. */
function setAlarm(host: Host, wanted: number): void {
  const { dispatch } = host;
  const now = Date.now();
  const [retry] = host.db.column<number | null>(
    `SELECT min(retry_at) FROM tasks ${QUEUED} AND retry_at > ?`,
    now,
  );
  const cooldowns = [...dispatch.cooldowns.values()].map(({ until }) => until).filter((until) => until > now);
  const next = Math.min(wanted, retry ?? Infinity, ...cooldowns);
  if (next < Infinity)
    dispatch.alarm = setTimeout(() => wake(host), Math.min(next - now + 1, LONGEST_NAP_MS));
}

function pass(host: Host): void {
  const { dispatch } = host;
  clearTimeout(dispatch.alarm);
  if (dispatch.active && !host.leaving) {
    // Before the cards are looked at, so that a wait cannot end unseen between the two.
    setAlarm(host, Math.min(fireSchedules(host), resumeFunded(host)));
    for (let card = nextCard(host); card; card = nextCard(host)) {
      const job = workCard(host, card);
      if (job) track(host, job.run, card.agent, job.done);
    }
    host.workers.warm();
  }
  nudgeRuns(host);
  makeOwedReports(host);
  publish(host);
}

/** Looks at the board soon. Changes made in one turn of the event loop share one look. */
export function wake(host: Host): void {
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

export function actOn(host: Host, change: BoardChange): void {
  if (change.kind === 'run_closed') {
    const run = host.runs.values().find(({ owner }) => owner.card?.run === change.run);
    if (run) void stopRun(run);
  } else {
    host.dispatch.news.changes.push(change);
  }
  wake(host);
}

export function closeDispatch(host: Host): void {
  clearImmediate(host.dispatch.pass);
  clearTimeout(host.dispatch.alarm);
  publish(host);
}
