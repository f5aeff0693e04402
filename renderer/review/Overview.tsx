import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import { useReceipt } from '../files/queries.ts';
import { Checks, Gaps } from '../files/ReceiptSection.tsx';
import { Markdown } from '../transcript/Markdown.tsx';
import { t } from './strings.ts';

/** What the agent says of its work, and what Troupe saw of it. */
export function Overview({ task }: { task: Task }): ReactNode {
  const { data: receipt } = useReceipt(task.id);
  return (
    <div className="max-w-4xl space-y-2 px-4 py-3 empty:hidden">
      {!task.reviewing && task.status === 'running' && <p className="text-attention">{t('working')}</p>}
      {receipt && <Checks receipt={receipt} />}
      {receipt && <Gaps receipt={receipt} />}
      {task.summary && (
        <div tabIndex={0} className="max-h-[25vh] overflow-y-auto -outline-offset-2">
          <Markdown text={task.summary} />
        </div>
      )}
    </div>
  );
}
