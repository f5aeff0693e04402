import type { RunEnd } from '#shared/channel.ts';
import type { Host } from '../host.ts';
import { stopRun, suspendRun } from '../runs/halt.ts';
import { liveRun, type Run } from '../runs/run.ts';
import type { Conversation, History } from '../sessions/histories.ts';
import { CANCELLED, conclude } from './conclude.ts';
import { type Child, conversationOf, findChild, moveChild, openChildrenOf } from './records.ts';
import { deliverReports } from './report.ts';

/** How long a subagent's command has to finish when its parent has to wait. */
const PAUSE_GRACE_MS = 60_000;

export async function cancelChild(host: Host, history: History, child: Child): Promise<void> {
  const parent = liveRun(host, { ...history, session: child.parent });
  const working = parent?.children.get(child.id);
  if (!working) {
    conclude(host, history, child.id, CANCELLED);
    return parent?.wake?.();
  }
  const state = findChild(history, child.id)?.state;
  if (state === 'STARTING' || state === 'RUNNING') moveChild(history, child.id, 'CANCEL_REQUESTED');
  const conversation = conversationOf(history, child);
  const run = liveRun(host, conversation);
  await Promise.all([run && stopRun(run), cancelChildren(host, conversation), working]);
}

export async function cancelChildren(host: Host, parent: Conversation): Promise<void> {
  // The queued first, or the place that one frees would go to the next.
  const open = openChildrenOf(parent);
  for (const { id } of open.filter(({ resting }) => resting)) conclude(host, parent, id, CANCELLED);
  await Promise.all(open.map((child) => cancelChild(host, parent, child)));
}

/** After a run's last step. Its subagents pause if it will go on as it was, and otherwise end with it. */
export async function settleChildren(host: Host, run: Run, end: RunEnd): Promise<void> {
  const { conversation, children } = run;
  run.closing ??= end;
  run.wake?.();
  const isPause = end.kind === 'parked' || (end.kind === 'model_failed' && !run.owner.parent);
  const isStop = end.kind === 'halted' && !host.leaving && !host.released.has(conversation.profile);
  if (isStop) await cancelChildren(host, conversation);
  await Promise.all(
    [...children].flatMap(([id, done]) => {
      const child = liveRun(host, conversationOf(conversation, { id }));
      if (!child) return [done];
      if (isPause) child.closing ??= { kind: 'parked' };
      return [done, isPause ? suspendRun(child, PAUSE_GRACE_MS) : stopRun(child)];
    }),
  );
  if (isStop) deliverReports(conversation);
}
