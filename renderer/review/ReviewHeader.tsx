import { ArrowLeft, Check, MessageSquareReply } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import { VerdictMark } from '../files/Verdict.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { useBusy } from '../ui/submit.ts';
import { approveWork } from './approve.ts';
import { useNotes, written } from './drafts.ts';
import { closeReview } from './place.ts';
import { requestChanges } from './RequestChanges.tsx';
import { t } from './strings.ts';

function Decisions({ task }: { task: Task }): ReactNode {
  const { id, reviewing } = task;
  const count = useNotes(id, (notes) => written(notes).length);
  const [busy, start] = useBusy();
  return (
    <>
      {task.verdict && <VerdictMark verdict={task.verdict} />}
      <span className="mr-auto" />
      <Button
        variant={count > 0 ? 'primary' : 'plain'}
        icon={MessageSquareReply}
        onClick={() => requestChanges(id)}
      >
        {t('requestChanges')}
        {count > 0 && ` · ${count}`}
      </Button>
      {reviewing && (
        <Button
          variant={count > 0 ? 'plain' : 'primary'}
          icon={Check}
          busy={busy}
          onClick={() => start(() => approveWork(id))}
        >
          {t('approve')}
        </Button>
      )}
    </>
  );
}

/** Without `task` while that loads, or if it is gone. */
export function ReviewHeader({ id, task }: { id: string; task: Task | undefined }): ReactNode {
  return (
    <ScreenHeader>
      <IconButton icon={ArrowLeft} label={t('back')} className="-ml-2" onClick={() => closeReview(id)} />
      <h1 title={task?.title} className="min-w-16 truncate text-[15px] font-semibold">
        {task?.title}
      </h1>
      {task && <Decisions task={task} />}
    </ScreenHeader>
  );
}
