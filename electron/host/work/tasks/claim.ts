import type { TaskClaim } from '#host/runs/run.ts';
import type { CallContext } from '#host/runs/tool.ts';
import { isLive } from '#host/state/board/run-records.ts';
import type { WorkContext } from '#host/work/context.ts';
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
