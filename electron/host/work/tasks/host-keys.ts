import { UnknownHost } from '#backends/ssh/known-hosts.ts';
import { approvalItem, APPROVED } from '#host/runs/approvals/gate.ts';
import { hostApproval } from '#host/runs/approvals/prepare-backend.ts';
import { isLive, type RunRef } from '#host/state/board/run-records.ts';
import { blockTask } from '#host/state/board/steer.ts';
import { addItem, itemOfCall } from '#host/state/inbox/items.ts';
import type { WorkContext } from '#host/work/context.ts';
import { trustingHosts } from '#host/workspaces/targets/ready.ts';
import type { HostKey } from '#shared/backend.ts';

/** Does `work`. If that meets an unknown SSH host key, the task is blocked on an approval of the key. */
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
