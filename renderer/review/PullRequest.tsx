import { ArrowUpFromLine, GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import type { Task } from '#shared/board.ts';
import type { Receipt } from '#shared/workspace.ts';
import { t } from '../files/strings.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { confirm } from '../ui/overlay.tsx';
import { useBusy } from '../ui/submit.ts';

async function push(id: string, branch: string): Promise<void> {
  if (!(await confirm({ title: t('pushTitle', { branch }), description: t('pushHint'), action: t('push') })))
    return;
  const pushed = await perform('task.pullRequest', { id });
  if (!pushed) return;
  const said = t('pushed', { branch, remote: pushed.remote });
  if (pushed.problem) toast.warning(said, { description: say(pushed.problem), duration: 20_000 });
  else toast.success(said);
}

/** The link to a worktree task's pull request, and the button that opens it or pushes more to it. */
export function PullRequest({
  task,
  receipt: { branch, pullRequest },
}: {
  task: Task;
  receipt: Receipt;
}): ReactNode {
  const [busy, start] = useBusy();
  const isMerged = task.merge?.state === 'merged';
  const canPush = branch && (task.reviewing || task.completedAt !== null) && !isMerged;
  const url = pullRequest?.url;
  return (
    <>
      {url && (pullRequest.opened || !isMerged) && (
        <a
          href={url}
          target="_blank"
          title={url}
          className="flex h-7 shrink-0 items-center gap-1.5 px-1 text-accent hover:underline"
        >
          <GitPullRequest /> {pullRequest.opened ? `#${url.split('/').at(-1)}` : t('finishOnSite')}
        </a>
      )}
      {canPush && (
        <Button
          icon={pullRequest ? ArrowUpFromLine : GitPullRequest}
          busy={busy}
          onClick={() => start(() => push(task.id, branch.name))}
        >
          {t(pullRequest ? 'pushAgain' : 'pullRequest')}
        </Button>
      )}
    </>
  );
}
