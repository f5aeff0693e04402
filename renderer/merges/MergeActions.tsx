import { GitMerge, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import { concernsTask } from '../files/queries.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { confirm } from '../ui/overlay.tsx';
import { useBusy } from '../ui/submit.ts';
import { MergeMark } from './MergeMark.tsx';
import { Output } from './Output.tsx';
import { t } from './strings.ts';

async function revert(id: string, branch: string): Promise<void> {
  const question = { title: t('revertTitle'), description: t('revertHint', { branch }), action: t('revert') };
  if (await confirm(question)) await perform('merge.revert', { id });
}

/** Where a worktree task's work is, why it is held or was sent back, and what the person can do about it. */
export function MergeActions({ task: { id, merge, completedAt } }: { task: Task }): ReactNode {
  const { data } = useHostQuery('merge.show', { id }, (event) => concernsTask(id, event));
  const [busy, start] = useBusy();
  if (!merge) return null;
  const { state, into } = merge;
  const { reverting, canRevert } = data ?? {};
  // What held it the last time may be mended.
  const problem = state === 'checking' ? undefined : data?.problem;
  const isStopped =
    completedAt !== null &&
    (state === 'unmerged' || state === 'returned' || (state === 'queued' && Boolean(problem)));
  return (
    <div className="space-y-1.5">
      <div className="flex min-h-7 flex-wrap items-center justify-end gap-1.5">
        <span className="mr-auto min-w-0">
          <MergeMark merge={merge} reverting={reverting} />
        </span>
        {isStopped && (
          <>
            <Button
              disabled={busy}
              title={reverting ? undefined : t('discardHint')}
              onClick={() => start(() => perform('merge.discard', { id }))}
            >
              {t(reverting ? 'keep' : 'discard')}
            </Button>
            <Button
              variant="primary"
              icon={GitMerge}
              busy={busy}
              onClick={() => start(() => perform('merge.queue', { ids: [id] }))}
            >
              {t(state === 'unmerged' ? 'merge' : 'retry')}
            </Button>
          </>
        )}
        {state === 'merged' && canRevert && (
          <Button icon={Undo2} busy={busy} onClick={() => start(() => revert(id, into))}>
            {t('revert')}
          </Button>
        )}
      </div>
      {problem && (
        <p role="alert" className="wrap-anywhere whitespace-pre-wrap text-attention">
          {say(problem.reason)}
        </p>
      )}
      <Output text={problem?.output} />
    </div>
  );
}
