import { clsx } from 'clsx';
import { type LucideIcon, ShieldCheck, ShieldQuestionMark, ShieldX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import type { Verdict } from '#shared/workspace.ts';
import { MergeMark } from '../merges/MergeMark.tsx';
import { t } from './strings.ts';

const LOOKS: Record<Verdict, [LucideIcon, string]> = {
  passed: [ShieldCheck, 'text-good'],
  failed: [ShieldX, 'text-danger'],
  unchecked: [ShieldQuestionMark, 'text-dim'],
};

export function VerdictMark({ verdict }: { verdict: Verdict }): ReactNode {
  const [Icon, tone] = LOOKS[verdict];
  return (
    <span className={clsx('flex shrink-0 items-center gap-1.5', tone)}>
      <Icon /> {t(verdict)}
    </span>
  );
}

/** What a card says of its receipt. */
export function ReceiptMarks({ task: { verdict, partlyRecorded, merge } }: { task: Task }): ReactNode {
  return (
    (verdict || merge) && (
      <p className="flex flex-wrap gap-x-2 pt-1">
        {verdict && <VerdictMark verdict={verdict} />}
        {merge && <MergeMark merge={merge} />}
        {partlyRecorded && (
          <span className="flex items-center gap-1.5 text-attention">
            <TriangleAlert /> {t('partlyRecorded')}
          </span>
        )}
      </p>
    )
  );
}
