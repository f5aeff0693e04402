// What a run needs before it may act for its task: a live claim, and a trusted SSH host.
import { UnknownHost } from '#backends/ssh/known-hosts.ts';
import { approvalItem, APPROVED } from '#host/runs/approvals/gate.ts';
import { hostApproval } from '#host/runs/approvals/prepare-backend.ts';
import type { TaskClaim } from '#host/runs/run.ts';
import type { CallContext } from '#host/runs/tool.ts';
import { isLive, type RunRef } from '#host/state/board/run-records.ts';
import { blockTask } from '#host/state/board/steer.ts';
import { addItem, itemOfCall } from '#host/state/inbox/items.ts';
import type { WorkContext } from '#host/work/context.ts';
import { trustingHosts } from '#host/workspaces/targets/ready.ts';
import type { HostKey } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';

/** The claim of the run that is asking. Only a task's live run may act for it. */
export function requireClaim({ host, run }: CallContext<WorkContext>): TaskClaim {
  const { claim } = run.owner;
  if (claim && isLive(host.board, claim.run)) return claim;
  throw claim
    ? new Refusal('This run no longer holds its task.', '这次运行已不再负责该任务。')
    : new Refusal(
        'You have no task of your own here. Give a task_id.',
        '这里没有你自己的任务，请提供 task_id。',
      );
}

export const ownTask = (context: CallContext<WorkContext>): string => requireClaim(context).task;

/** For the work that a task's run does before its first tool call. A new host parks the task on an approval. */
export async function askingAboutHosts<T>(
  { board }: WorkContext,
  run: RunRef,
  work: () => Promise<T>,
): Promise<T> {
  const { task, profile } = run;
  const callOf = (key: HostKey): string => `${task}:${key.line}`;
  const answerAbout = (key: HostKey): string | null => itemOfCall(board, callOf(key))?.answer ?? null;
  const outcome = await trustingHosts((key) => answerAbout(key) === APPROVED, work);
  if (!(outcome instanceof UnknownHost)) return outcome;

  const key = outcome.hostKey;
  if (answerAbout(key) === null && isLive(board, run.id)) {
    const item = approvalItem(hostApproval(key));
    board.db.transaction(() => {
      blockTask(board, task, profile, item.detail.phrase, { outcome: 'parked' });
      addItem(board, { ...item, task, profile, session: null, call: callOf(key) });
    });
  }
  throw outcome;
}
