// A subagent runs only inside a live run of its parent, in the same worker.
import type { RunEnd } from '#shared/channel.ts';
import { formatDuration } from '#shared/duration.ts';
import type { Host } from '../host.ts';
import { openItemIn } from '../inbox/items.ts';
import { stopRun } from '../runs/halt.ts';
import { liveRun, rootOf, type Run, type RunOwner } from '../runs/run.ts';
import { runSession } from '../runs/start.ts';
import { updateSession } from '../sessions/sessions.ts';
import type { Worker } from '../workers/worker.ts';
import { CANCELLED, conclude, type Ending, INTERRUPTED } from './conclude.ts';
import {
  announceChange,
  type Child,
  conversationOf,
  findChild,
  moveChild,
  openChildrenOf,
} from './records.ts';

const MOST_PER_WORKER = 8;

/** One that waits for subagents of its own holds no place, so nesting cannot deadlock. */
export const hasRoom = (host: Host, worker: Worker): boolean =>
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
  const { workspace, mounts, env } = parent.owner;
  const history = parent.conversation;
  return {
    parent,
    card: null,
    workspace,
    mounts,
    env,
    catchUp() {
      if (findChild(history, id)?.state === 'STARTING') moveChild(history, id, 'RUNNING');
    },
    atRest: () => ({ kind: 'finished' }),
  };
}

function limitTime(run: Run, seconds: number): NodeJS.Timeout {
  const time = formatDuration(seconds);
  const reason = { en: `It passed its time limit of ${time}.`, zh: `它超过了 ${time} 的时限。` };
  return setTimeout(() => void stopRun(run, { kind: 'timed_out', reason }), seconds * 1000);
}

async function work(host: Host, parent: Run, child: Child): Promise<void> {
  const { worker } = parent;
  const conversation = conversationOf(parent.conversation, child);
  conversation.db.transaction(() => {
    updateSession(conversation, { state: 'running' });
    if (child.state === 'PENDING') moveChild(conversation, child.id, 'STARTING');
    else announceChange(conversation);
  });
  const running = runSession(host, conversation, ownerOf(parent, child.id), worker);
  const run = liveRun(host, conversation);
  const overdue = run && limitTime(run, child.request.timeout);
  const ending = endingOf(await running);
  clearTimeout(overdue);

  const isCancelled = findChild(conversation, child.id)?.state === 'CANCEL_REQUESTED';
  if (!ending && !isCancelled) {
    parent.parked.add(child.id);
    updateSession(conversation, { state: 'waiting' });
    return announceChange(conversation);
  }
  // A worker that has died rejects this, and its shells have ended with it.
  await worker.rpc.release(child.id).catch(() => {});
  conclude(host, conversation, child.id, ending ?? CANCELLED);
}

export function startChildren(host: Host, parent: Run): void {
  const { conversation, children, parked } = parent;
  const open = openChildrenOf(conversation);
  if (open.length === 0 || parent.closing || host.leaving) return;
  if (!openItemIn(host.board, rootOf(parent).conversation)) parked.clear();
  const limit = host.profiles.settings(conversation.profile).delegation.max_concurrent_children;
  for (const child of open) {
    if (children.has(child.id) || parked.has(child.id) || !child.resting) continue;
    const beside = open.filter(({ id, batch }) => batch === child.batch && children.has(id));
    if (beside.length >= limit || !hasRoom(host, parent.worker)) continue;
    const done = work(host, parent, child)
      .catch(host.fault)
      .finally(() => {
        children.delete(child.id);
        nudgeRuns(host);
      });
    children.set(child.id, done);
  }
}

/** Something has changed: starts the subagents that can start, and has each run that waits look again. */
export function nudgeRuns(host: Host): void {
  for (const run of host.runs.values()) {
    try {
      startChildren(host, run);
    } catch (error) {
      host.fault(error);
    }
    run.wake?.();
  }
}
