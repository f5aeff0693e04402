import type { Receipt } from '#shared/workspace.ts';
import { eventsOf, readCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { changedFiles, gapsOf } from '../changes/changes.ts';
import type { Host } from '../host.ts';
import { spendingOn } from '../usage/ledger.ts';
import { branchOf } from '../workspaces/worktree.ts';
import { checksOf, verdictOf } from './checks.ts';

/** With its retries, reviews, subagents and summaries. */
function spentOn({ db }: Host, task: string): Pick<Receipt, 'tokens' | 'cost'> {
  const { inputTokens, outputTokens, cost, unpricedCalls } = spendingOn(db, [task]);
  return { tokens: inputTokens + outputTokens, cost: unpricedCalls > 0 ? null : (cost ?? 0) };
}

/** The branch that a task was merged into, unless it has been reopened since. */
export function mergedInto({ board }: Host, task: string): string | null {
  const last = eventsOf(board, task).findLast(({ kind }) => kind === 'merged' || kind === 'reopened');
  return last?.kind === 'merged' ? last.detail : null;
}

export function receiptOf(host: Host, task: string): Receipt {
  const { board } = host;
  const { repository, workspace } = readCard(board, task);
  const runs = runsOf(board, task);
  return {
    verdict: verdictOf(board, task),
    checks: checksOf(board, task).map(({ command, author, result }) => ({ command, author, result })),
    artifacts:
      runs.findLast(({ role, outcome }) => role === 'work' && outcome === 'completed')?.artifacts ?? [],
    files: changedFiles(board, task),
    gaps: gapsOf(board, task),
    branch:
      repository && workspace
        ? { name: branchOf(task), repository, mergedInto: mergedInto(host, task) }
        : null,
    ms: runs.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? Date.now()) - startedAt, 0),
    ...spentOn(host, task),
  };
}
