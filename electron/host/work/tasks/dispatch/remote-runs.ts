// A run whose processes are on another machine or in a container stays open until they are confirmed dead there.
import { setTimeout as sleep } from 'node:timers/promises';
import { endScopeThere } from '#backends/index.ts';
import type { RemoteRun, RunRef } from '#host/state/board/run-records.ts';
import { markUnreachable, openRuns, remoteRunOf } from '#host/state/board/run-records.ts';
import { readTask } from '#host/state/board/tasks.ts';
import type { WorkContext } from '#host/work/context.ts';
import { backendSpec, type BackendTarget } from '#host/workspaces/targets/target.ts';
import { backoffMs } from '#shared/backoff.ts';
import { isFinished } from '#shared/board.ts';
import { answerOf, type Phrase, Refusal } from '#shared/refusal.ts';
import { endRun } from '../outcomes.ts';

const PATIENCE_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;

async function troubleEnding(
  host: WorkContext,
  run: RunRef,
  { scope, target }: RemoteRun,
): Promise<Phrase | null> {
  const answer = await answerOf(() =>
    endScopeThere(
      backendSpec(
        host.profiles,
        { ...(JSON.parse(target) as BackendTarget), profile: run.profile },
        { scope },
      ),
    ),
  );
  return answer.ok ? null : answer.error;
}

/** Kills what the run left on its backend. Null once that is confirmed, and otherwise the reason why it is not. */
export async function endRemoteProcesses(host: WorkContext, run: RunRef): Promise<Phrase | null> {
  const row = remoteRunOf(host.board, run);
  if (!row) return null;
  if (row.unreachable) return JSON.parse(row.unreachable) as Phrase;
  const silence = { en: 'It does not answer.', zh: '它没有响应。' };
  return Promise.race([troubleEnding(host, run, row), sleep(PATIENCE_MS, silence, { ref: false })]);
}

async function keepTrying(host: WorkContext, run: RunRef): Promise<void> {
  const stillOpen = (): RemoteRun | undefined => (host.leaving ? undefined : remoteRunOf(host.board, run));
  for (let retry = 0; ; retry += 1) {
    await sleep(backoffMs(retry, FIRST_RETRY_MS, LONGEST_RETRY_MS), undefined, { ref: false });
    const row = stillOpen();
    if (!row) return;
    if (host.dispatch.active && !(await troubleEnding(host, run, row)) && stillOpen())
      return endRun(host, run);
  }
}

/** Ends a run. While `trouble` keeps its remote processes from being ended, an unfinished task may not run again. */
export function endOrHold(host: WorkContext, run: RunRef, trouble: Phrase | null): void {
  if (!trouble || isFinished(readTask(host.board, run.task))) return endRun(host, run);
  markUnreachable(host.board, run, trouble);
  keepTrying(host, run).catch(host.fault);
}

export function releaseTask(host: WorkContext, id: string): void {
  const card = readTask(host.board, id);
  const run = openRuns(host.board).find(({ task, unreachable }) => task === card.id && unreachable);
  if (run) return endRun(host, run);
  throw new Refusal(
    `${card.id} is not waiting for a backend that is out of reach, so there is nothing to release.`,
    '该任务并未在等待无法连接的运行环境，无需放行。',
  );
}
