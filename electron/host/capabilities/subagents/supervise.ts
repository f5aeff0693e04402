// A subagent runs only inside a live run of its parent, in the same worker. A parent that waits calls no model.
import type { Worker } from '#host/base/workers/worker.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { parkRun } from '#host/runs/ask.ts';
import type { RunHook, ToolGate } from '#host/runs/context.ts';
import { stopRun } from '#host/runs/halt.ts';
import { runSession } from '#host/runs/lifecycle/run-session.ts';
import { liveRun, nudgeRuns, rootOf, type Run, type RunOwner, setDoing } from '#host/runs/run.ts';
import { openItemIn } from '#host/state/inbox/items.ts';
import { updateSession } from '#host/state/sessions/sessions.ts';
import {
  announceChange,
  type Child,
  conversationOf,
  findChild,
  moveChild,
  openChildrenOf,
} from '#host/state/sessions/subagents.ts';
import type { RunEnd } from '#shared/channel.ts';
import { durationWords } from '#shared/duration.ts';
import { CANCELLED, conclude, concludeOrphans, type Ending, INTERRUPTED } from './conclude.ts';
import { familyOf, parentsWaiting } from './family.ts';
import { deliverReports, unreadReports } from './report.ts';
import { settleChildren } from './stop.ts';

const MOST_PER_WORKER = 8;

/** Whether the worker may start another subagent. One that waits for its own does not count, or nesting would deadlock. */
export const hasRoom = (host: CapabilitiesContext, worker: Worker): boolean =>
  [...host.runs.values()].filter(
    (run) => run.worker === worker && run.owner.parent && run.activity.doing.kind !== 'subagents',
  ).length < MOST_PER_WORKER;

/** Nothing when it has only paused. */
function endingOf(end: RunEnd): Ending | undefined {
  if (end.kind === 'parked') return undefined;
  if (end.kind === 'finished') return { state: 'SUCCEEDED' };
  if (end.kind === 'model_failed') return { state: 'FAILED', error: end.failure.message };
  if (!('reason' in end)) return INTERRUPTED;
  return { state: end.kind === 'crashed' ? 'INTERRUPTED' : 'FAILED', error: end.reason };
}

function ownerOf(parent: Run, id: string): RunOwner {
  const { target, env } = parent.owner;
  const history = parent.conversation;
  return {
    parent,
    claim: null,
    target,
    env,
    catchUp() {
      if (findChild(history, id)?.state === 'STARTING') moveChild(history, id, 'RUNNING');
    },
    atRest: () => ({ kind: 'finished' }),
  };
}

function limitTime(run: Run, seconds: number): NodeJS.Timeout {
  const time = durationWords(seconds);
  const reason = { en: `It passed its time limit of ${time.en}.`, zh: `它超过了 ${time.zh}的时限。` };
  return setTimeout(() => void stopRun(run, { kind: 'timed_out', reason }), seconds * 1000);
}

async function work(host: CapabilitiesContext, parent: Run, child: Child): Promise<void> {
  const { worker } = parent;
  const conversation = conversationOf(parent.conversation, child);
  conversation.db.transaction(() => {
    updateSession(conversation, { state: 'running' });
    if (child.state === 'PENDING') moveChild(conversation, child.id, 'STARTING');
    else announceChange(conversation);
  });
  const running = runSession(host, { conversation, owner: ownerOf(parent, child.id), worker });
  const run = liveRun(host, conversation);
  const overdue = run && limitTime(run, child.request.timeout);
  const ending = endingOf(await running);
  clearTimeout(overdue);

  const isCancelled = findChild(conversation, child.id)?.state === 'CANCEL_REQUESTED';
  if (!ending && !isCancelled) {
    familyOf(parent).parked.add(child.id);
    updateSession(conversation, { state: 'waiting' });
    return announceChange(conversation);
  }
  // A worker that has died rejects this, and its shells have ended with it.
  await worker.rpc.release(child.id).catch(() => {});
  conclude(host, conversation, child.id, ending ?? CANCELLED);
}

export function startChildren(host: CapabilitiesContext, parent: Run): void {
  const { conversation } = parent;
  const open = openChildrenOf(conversation);
  if (open.length === 0 || parent.closing || host.leaving) return;
  const { working, parked } = familyOf(parent);
  if (!openItemIn(host.board, rootOf(parent).conversation)) parked.clear();
  const limit = host.profiles.settings(conversation.profile).delegation.max_concurrent_children;
  for (const child of open) {
    if (working.has(child.id) || parked.has(child.id) || !child.resting) continue;
    const beside = open.filter(({ id, batch }) => batch === child.batch && working.has(id));
    if (beside.length >= limit || !hasRoom(host, parent.worker)) continue;
    const done = work(host, parent, child)
      .catch(host.fault)
      .finally(() => {
        working.delete(child.id);
        nudgeRuns(host);
      });
    working.set(child.id, done);
  }
}

/**
 * Resolves when no subagent of the run is open, `hasNews` says so or the run is closing.
 * When all that are open wait for the person, the run parks on the same item.
 */
export async function awaitChildren(
  host: CapabilitiesContext,
  run: Run,
  hasNews = (): boolean => false,
): Promise<void> {
  let waited = false;
  while (!run.closing && !hasNews()) {
    const open = openChildrenOf(run.conversation);
    const needsPlace = waited && run.owner.parent && !hasRoom(host, run.worker);
    if (open.length === 0 && !needsPlace) break;
    const item = openItemIn(host.board, rootOf(run).conversation);
    if (item && open.length > 0 && open.every(({ id }) => familyOf(run).parked.has(id)))
      return parkRun(run, item);

    const woken = parentsWaiting.wait(run, run.signal);
    if (!waited) {
      waited = true;
      setDoing(host, run, { kind: 'subagents' });
      nudgeRuns(host);
    }
    await woken;
  }
  if (waited) setDoing(host, run, { kind: 'thinking' });
}

/** A task does not end while its subagents run, nor before it has read what they report. */
export const subagentsFirst: ToolGate = async ({ host, run }, tool) => {
  if (tool.effect !== 'end') return undefined;
  await awaitChildren(host, run);
  if (run.closing) return 'awaiting';
  if (unreadReports(run.conversation).length === 0) return undefined;
  return {
    text: 'Not yet: your subagents have just ended. Read their reports, then call again.',
    isError: true,
  };
};

export const subagentHook: RunHook = {
  starting(host, { conversation, owner }) {
    if (!owner.parent) concludeOrphans(host, conversation);
  },
  catchUp(host, run) {
    startChildren(host, run);
    deliverReports(host.profiles, run.conversation);
  },
  idle: awaitChildren,
  nudged(host, run) {
    parentsWaiting.wake(run);
    startChildren(host, run);
  },
  ending: settleChildren,
};
