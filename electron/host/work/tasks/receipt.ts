import { checksOf, verdictOf } from '#host/state/board/checks.ts';
import { costOfTask } from '#host/state/board/goals.ts';
import { mergedInto } from '#host/state/board/merges.ts';
import { pullRequestOf } from '#host/state/board/pull-requests.ts';
import { lastHandIn, runsOf } from '#host/state/board/run-records.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { branchUndosOf } from '#host/state/changes/branches.ts';
import { changedFiles, gapsOf } from '#host/state/changes/changes.ts';
import { lastUndoId } from '#host/state/changes/undos.ts';
import type { WorkContext } from '#host/work/context.ts';
import { branchOf } from '#host/workspaces/git/worktree.ts';
import type { Receipt } from '#shared/workspace.ts';

function spentOn({ board }: WorkContext, task: string): Pick<Receipt, 'tokens' | 'cost'> {
  const { inputTokens, outputTokens, cost, unpricedCalls } = costOfTask(board, task);
  return { tokens: inputTokens + outputTokens, cost: unpricedCalls > 0 ? null : (cost ?? 0) };
}

export function receiptOf(host: WorkContext, task: string): Receipt {
  const { board } = host;
  const { repository, workspace } = readTask(board, task);
  const runs = runsOf(board, task);
  return {
    verdict: verdictOf(board, task),
    checks: checksOf(board, task).map(({ id: _id, ...check }) => check),
    artifacts: lastHandIn(board, task)?.artifacts ?? [],
    files: changedFiles(board, task),
    gaps: gapsOf(board, task),
    canRedo: lastUndoId(board, task) !== undefined || branchUndosOf(board, task).length > 0,
    branch:
      repository && workspace
        ? { name: branchOf(task), repository, mergedInto: mergedInto(board, task) }
        : null,
    pullRequest: pullRequestOf(board, task),
    ms: runs.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? Date.now()) - startedAt, 0),
    ...spentOn(host, task),
  };
}
