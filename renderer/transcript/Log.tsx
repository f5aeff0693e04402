import { clsx } from 'clsx';
import { ArrowDown } from 'lucide-react';
import {
  type ReactElement,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { IconButton } from '../ui/Button.tsx';
import { OpenFolds } from './contexts.ts';
import { t } from './strings.ts';
import { useStickToEnd } from './useStickToEnd.ts';

export interface LogHandle {
  showLatest(): void;
}

interface LogProps<Row> {
  label: string;
  rows: readonly Row[];
  /** Gives each row a key. */
  render: (row: Row, position: number) => ReactElement;
  /** The position of a row to show in place of the end, or -1. */
  focused?: number;
  /** Another value shows that row again. */
  focusedBy?: unknown;
  /** For the column that holds the rows. */
  className: string;
  /** Shown after the last row. */
  children: ReactNode;
  ref?: Ref<LogHandle>;
}

/** A list that follows its growing end, and renders only the rows in view. It fills a flex column. */
export function Log<Row>({
  label,
  rows,
  render,
  focused = -1,
  focusedBy,
  className,
  children,
  ref,
}: LogProps<Row>): ReactNode {
  const [folds] = useState(() => new Set<string>());
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { stuck, stick, release } = useStickToEnd(scroller, focused < 0);
  useImperativeHandle(ref, () => ({ showLatest: stick }), [stick]);
  useEffect(() => {
    if (focused < 0) return;
    release();
    list.current?.scrollToIndex(focused, { align: 'center' });
  }, [focused, focusedBy, release]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="log"
        aria-live="off"
        aria-label={label}
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <div className={clsx('mx-auto', className)}>
          <OpenFolds value={folds}>
            <Virtualizer ref={list} scrollRef={scroller} data={rows} bufferSize={400}>
              {render}
            </Virtualizer>
            {children}
          </OpenFolds>
        </div>
      </div>
      {!stuck && (
        <IconButton
          variant="plain"
          icon={ArrowDown}
          label={t('latest')}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-md"
          onClick={stick}
        />
      )}
    </div>
  );
}
