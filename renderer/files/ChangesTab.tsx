import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { ReviewButton } from '../review/ReviewButton.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { ChangeList } from './ChangeList.tsx';
import { useReceipt } from './queries.ts';
import { t } from './strings.ts';

export function ChangesTab({ detail: { task } }: { detail: TaskDetail }): ReactNode {
  return (
    <Loaded query={useReceipt(task.id)}>
      {({ files, canRedo, branch }) =>
        files.length === 0 && !canRedo ? (
          <Empty icon={FileDiff} title={t('noChanges')} hint={t('noChangesHint')} />
        ) : (
          <div className="space-y-2 p-3">
            <ReviewButton id={task.id} />
            <ChangeList
              of={{ id: task.id }}
              files={files}
              canRedo={canRedo}
              locked={task.status === 'running' || Boolean(branch?.mergedInto)}
            />
          </div>
        )
      }
    </Loaded>
  );
}
