import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail, TaskRun } from '#shared/board.ts';
import { isFinished } from '#shared/board.ts';
import type { Transcript } from '#shared/session.ts';
import { perform } from '../../host.ts';
import { say } from '../../i18n.ts';
import { Button } from '../../ui/Button.tsx';
import { t } from './strings.ts';

/** The run whose agent would answer a question about the task, once it has been handed in. */
export const runToAsk = ({ task, runs }: TaskDetail): TaskRun | undefined =>
  isFinished(task) || task.reviewing ? runs.findLast(({ role }) => role === 'work') : undefined;

/** The way to stop an answer, or why it failed. */
export function Answering({
  detail,
  transcripts,
}: {
  detail: TaskDetail;
  transcripts: Transcript[];
}): ReactNode {
  const run = runToAsk(detail);
  const session = run?.endedAt && transcripts.find((it) => it.session.id === run.session)?.session;
  if (!session) return null;
  if (session.error) {
    return (
      <p role="alert" className="rounded-lg bg-danger-soft p-2.5 wrap-anywhere">
        {t('notAnswered', { reason: say(session.error) })}
      </p>
    );
  }
  return (
    session.state === 'running' && (
      <Button icon={Square} onClick={() => perform('task.stopAnswer', { id: detail.task.id })}>
        {t('stopAnswer')}
      </Button>
    )
  );
}
