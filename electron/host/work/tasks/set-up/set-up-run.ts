// A task's worktree is made ready before its model is called.
import { isLive, noteRemoteTarget, type RunRef, runsOf } from '#host/state/board/run-records.ts';
import { giveUpOn } from '#host/state/board/steer.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';
import { backendKind } from '#shared/backends.ts';
import type { Phrase } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { Check } from '#shared/workspace.ts';
import { prepareWorktree } from './prepare.ts';
import { keepReserve } from './reserves.ts';

export const failedSetUp = ({ command, result }: Pick<Check, 'command' | 'result'>): Phrase =>
  typeof result?.exitCode === 'number'
    ? {
        en: `The set-up “${command}” failed with exit code ${result.exitCode}.`,
        zh: `准备命令“${command}”失败，退出码为 ${result.exitCode}。`,
      }
    : { en: `The set-up “${command}” ran out of time.`, zh: `准备命令“${command}”超时。` };

/** Afterwards the run may have lost its task: to a stop, or to a set-up that failed. */
export async function setUpRun(
  host: WorkContext,
  run: RunRef,
  scope: string,
  lease: WorkspaceLease,
  target: BackendTarget,
): Promise<void> {
  const { board, dispatch } = host;
  const { repository } = lease;
  if (!repository) return;
  const card = readTask(board, run.task);
  const project = findProject(board, card.project);
  const stop = new AbortController();
  const show = (command?: string): void => {
    dispatch.setUps.set(run.id, { ...run, command, stop });
    if (command) board.report({ kind: 'card', id: run.task });
  };
  show();
  const { failure, warning } = await prepareWorktree(host, {
    repository,
    project,
    target,
    scope: `${scope}/set-up`,
    signal: stop.signal,
    onlyIfNew: card.stage === 'review',
    onStart(command) {
      if (backendKind(target.settings.backend).remoteProcesses) noteRemoteTarget(board, scope, target);
      show(command);
    },
  }).finally(() => {
    if (dispatch.setUps.get(run.id)?.command) board.report({ kind: 'card', id: run.task });
    dispatch.setUps.delete(run.id);
  });
  if (stop.signal.aborted || !isLive(board, run.id)) return;
  if (!failure && card.stage === 'work') keepReserve(host, project, lease.target);

  const cause = failure && failedSetUp(failure);
  const output = failure?.result?.output;
  // After a conflict, or work of its own, the cause may lie in files that only the agent can mend.
  const hasWorked =
    failure?.isAgain && runsOf(board, run.task).some(({ outcome }) => outcome === 'completed');
  if (!cause || lease.warning || hasWorked) {
    const advice = cause && `${cause.en} Run it again once you have mended the cause.`;
    lease.warning = paragraphs(lease.warning, warning, advice, output) || undefined;
    return;
  }
  const reason = {
    en: `${cause.en} No model was called. Mend the cause or the project’s set-up, then try again.`,
    zh: `${cause.zh}尚未调用模型。请排除原因或修改项目的准备命令，然后重试。`,
  };
  giveUpOn(board, run, reason, { outcome: 'failed', error: cause }, { project: project?.name, output });
}
