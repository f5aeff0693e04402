// How subagents are cancelled, and what becomes of them when their parent's run ends.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { stopRun, suspendRun } from '#host/runs/halt.ts';
import { liveRun, type Run } from '#host/runs/run.ts';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { forgetDelivery } from '#host/state/sessions/queue.ts';
import type { Child } from '#host/state/sessions/subagents.ts';
import {
  childrenOf,
  conversationOf,
  dropChild,
  findChild,
  moveChild,
  openChildrenOf,
} from '#host/state/sessions/subagents.ts';
import type { RunEnd } from '#shared/channel.ts';
import { CANCELLED, conclude } from './conclude.ts';
import { familyOf, parentsWaiting } from './family.ts';
import { deliverReports, keyOf } from './report.ts';

/** How long a subagent's command has to finish when its parent has to wait. */
const PAUSE_GRACE_MS = 60_000;

export async function cancelChild(host: CapabilitiesContext, history: History, child: Child): Promise<void> {
  const parent = liveRun(host, { ...history, session: child.parent });
  const working = parent && familyOf(parent).working.get(child.id);
  if (!working) {
    conclude(host, history, child.id, CANCELLED);
    return parent && parentsWaiting.wake(parent);
  }
  const state = findChild(history, child.id)?.state;
  if (state === 'STARTING' || state === 'RUNNING') moveChild(history, child.id, 'CANCEL_REQUESTED');
  const conversation = conversationOf(history, child);
  const run = liveRun(host, conversation);
  await Promise.all([run && stopRun(run), cancelChildren(host, conversation), working]);
}

export async function cancelChildren(host: CapabilitiesContext, parent: Conversation): Promise<void> {
  // Cancel the queued ones first, or each would start as a running one stops.
  const open = openChildrenOf(parent);
  for (const { id } of open.filter(({ resting }) => resting)) conclude(host, parent, id, CANCELLED);
  await Promise.all(open.map((child) => cancelChild(host, parent, child)));
}

/** For a parent at rest, whose messages since a time are taken back. Earlier subagents that reported in those do so again. */
export function forgetChildrenSince(host: CapabilitiesContext, parent: Conversation, time: number): void {
  for (const child of childrenOf(parent)) {
    if (child.createdAt >= time) {
      conclude(host, parent, child.id, CANCELLED);
      dropChild(parent, child.id);
    } else if (child.endedAt !== null && child.endedAt > time) forgetDelivery(parent, keyOf(child));
  }
}

/** After a run's last step. Its subagents pause if it will go on as it was, and otherwise end with it. */
export async function settleChildren(host: CapabilitiesContext, run: Run, end: RunEnd): Promise<void> {
  const { conversation } = run;
  const isPause = end.kind === 'parked' || (end.kind === 'model_failed' && !run.owner.parent);
  const isStop = end.kind === 'halted' && !host.leaving && !host.released.has(conversation.profile);
  if (isStop) await cancelChildren(host, conversation);
  await Promise.all(
    [...familyOf(run).working].flatMap(([id, done]) => {
      const child = liveRun(host, conversationOf(conversation, { id }));
      if (!child) return [done];

      return [done, isPause ? suspendRun(child, PAUSE_GRACE_MS, { kind: 'parked' }) : stopRun(child)];
    }),
  );
  if (isStop) deliverReports(host.profiles, conversation);
}
