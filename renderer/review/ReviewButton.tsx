import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useReceipt } from '../files/queries.ts';
import { t } from '../files/strings.ts';
import { Button } from '../ui/Button.tsx';
import { openReview } from './place.ts';

/** Leads to the review screen, if the task has changed anything. */
export function ReviewButton({ id }: { id: string }): ReactNode {
  return (
    Boolean(useReceipt(id).data?.files.length) && (
      <Button icon={FileDiff} onClick={() => openReview(id)}>
        {t('review')}
      </Button>
    )
  );
}
