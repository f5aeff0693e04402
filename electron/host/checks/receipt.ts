import type { TaskRun } from '#shared/board.ts';
import type { Receipt } from '#shared/workspace.ts';
import { eventsOf, readCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { changedFiles, gapsOf } from '../changes/changes.ts';
import type { Host } from '../host.ts';
import { branchOf } from '../workspaces/worktree.ts';
import { checksOf, verdictOf } from './checks.ts';

/** Every model call that is stored for the task: its retries, reviews, subagents and summaries. */
function spentOn(host: Host, task: string, runs: TaskRun[]): Pick<Receipt, 'tokens' | 'cost'> {
  const calls = [...new Set(runs.map(({ profile }) => profile))]
    .filter((profile) => host.profiles.has(profile))
    .flatMap((profile) =>
      host.sessions.of(profile).db.all<Pick<Receipt, 'tokens' | 'cost'>>(
        `SELECT (usage ->> 'inputTokens') + (usage ->> 'outputTokens') AS tokens, usage ->> 'cost' AS cost
         FROM (SELECT coalesce(rest ->> 'usage', rest ->> '$.compaction.usage') AS usage FROM messages
           WHERE session IN (SELECT id FROM sessions WHERE task = ?)) WHERE usage IS NOT NULL`,
        task,
      ),
    );
  return {
    tokens: calls.reduce((sum, { tokens }) => sum + tokens, 0),
    cost: calls.some(({ cost }) => cost === null)
      ? null
      : calls.reduce((sum, { cost }) => sum + (cost ?? 0), 0),
  };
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
    ...spentOn(host, task, runs),
  };
}
