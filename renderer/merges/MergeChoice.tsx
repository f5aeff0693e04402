import { GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InboxItem } from '#shared/inbox.ts';
import { TaskTitle } from '../board/form/Parents.tsx';
import { ReviewerNote } from '../files/Deliverables.tsx';
import { perform } from '../host.ts';
import { ReviewButton } from '../review/ReviewButton.tsx';
import { Button } from '../ui/Button.tsx';
import { useBusy } from '../ui/submit.ts';
import { Output } from './Output.tsx';
import { t } from './strings.ts';

interface MergeChoiceProps {
  item: InboxItem<'merge'>;
  /** Where the reviewers' notes are not already in sight. */
  withNotes?: boolean;
}

/** The controls of an Inbox item about merging. */
export function MergeChoice({ item: { id, task, detail }, withNotes }: MergeChoiceProps): ReactNode {
  const { step, tasks, output } = detail;
  const [busy, start] = useBusy();
  return (
    <>
      <Output text={output} />
      {tasks.some((each) => each !== task) ? (
        <ul className="list-inside list-disc">
          {tasks.map((each) => (
            <li key={each}>
              <TaskTitle id={each} />
              {withNotes && <ReviewerNote id={each} className="pb-1 pl-4" />}
            </li>
          ))}
        </ul>
      ) : (
        withNotes && task && <ReviewerNote id={task} />
      )}
      <div className="flex flex-wrap gap-2">
        <Button
          variant="primary"
          icon={GitMerge}
          busy={busy}
          onClick={() => start(() => perform('inbox.approve', { id }))}
        >
          {t(step === 'unmerged' ? (tasks.length > 1 ? 'mergeAll' : 'merge') : 'retry')}
        </Button>
        {step !== 'held' && (
          <Button
            disabled={busy}
            title={t('discardHint')}
            onClick={() => start(() => perform('inbox.deny', { id }))}
          >
            {t('discard')}
          </Button>
        )}
        {task && <ReviewButton id={task} />}
      </div>
    </>
  );
}
