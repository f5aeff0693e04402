import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { Result } from '../../files/Deliverables.tsx';
import { InboxCard } from '../../inbox/InboxCard.tsx';
import { isWorkReview, useInbox } from '../../inbox/store.ts';
import { Progress } from '../Progress.tsx';
import { WayOut } from '../WayOut.tsx';
import { t } from './strings.ts';

/** Where the task stands: what it needs from the person, what it waits for or does, and what it has handed in. */
export function Standing({ detail: { task } }: { detail: TaskDetail }): ReactNode {
  // The foot of the panel has the controls for a review, and for the task's own merge.
  const asked = useInbox((inbox) => inbox.items).filter(
    (item) => item.task === task.id && !(item.kind === 'merge' && task.merge),
  );
  const items = asked.filter((item) => !(isWorkReview(item) && item.message === task.summary));
  const handoff = items.some(({ message }) => message === task.summary) ? null : task.summary;
  return (
    <>
      {items.map((item) => (
        <InboxCard key={item.id} item={item} wordsOnly={isWorkReview(item)} />
      ))}
      {asked.length === 0 && (task.waiting || task.status === 'running') && (
        <div className="flex items-start justify-between gap-2 rounded-lg border p-3 [--lines:none]">
          <Progress task={task} />
          <WayOut task={task} />
        </div>
      )}
      {handoff && (
        <div className="space-y-1.5 rounded-lg border p-3">
          <p className="flex items-center gap-2 font-semibold text-good">
            <Check /> {t(task.reviewing ? 'handedIn' : 'result')}
          </p>
          <Result id={task.id} summary={handoff} />
        </div>
      )}
    </>
  );
}
