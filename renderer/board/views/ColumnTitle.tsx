import { type ReactNode, useEffect, useRef } from 'react';
import type { Column } from '../layout.ts';
import { useHand } from '../move/carry.ts';
import { t } from '../strings.ts';

export function ColumnTitle({ column, count }: { column: Column; count: number }): ReactNode {
  const ref = useRef<HTMLHeadingElement>(null);
  const isAimedAt = useHand(
    ({ carried }) =>
      carried?.by === 'keyboard' &&
      !!carried.target &&
      'column' in carried.target &&
      carried.target.column === column,
  );
  useEffect(() => {
    if (isAimedAt) ref.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [isAimedAt]);
  return (
    <h2 ref={ref} className="caption shrink-0 px-2.5 pt-2 pb-1">
      {t(column)} <span className="ml-0.5 font-normal tabular-nums">{count}</span>
    </h2>
  );
}
