import { clsx } from 'clsx';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { Transcript as Stored } from '#shared/session.ts';
import { ShownSession } from '../subagents/store.ts';
import { IconButton } from '../ui/Button.tsx';
import { OpenFolds } from './Fold.tsx';
import { Live } from './Live.tsx';
import { MessageView, type MessageViewProps } from './MessageView.tsx';
import { t } from './strings.ts';
import { useStickToEnd } from './useStickToEnd.ts';

export interface TranscriptHandle {
  showLatest(): void;
}

interface TranscriptProps extends Pick<MessageViewProps, 'Actions'> {
  transcript: Stored;
  /** The id of a message to show and mark, in place of the end. */
  focus?: number;
  /** Shown after the last message. */
  children?: ReactNode;
  ref?: Ref<TranscriptHandle>;
}

/** A session's messages, of which only those in view are rendered. It fills a flex column; key it by session. */
export function Transcript({ transcript, focus, Actions, children, ref }: TranscriptProps): ReactNode {
  const { messages } = transcript;
  const focused = focus === undefined ? -1 : messages.findIndex(({ id }) => id === focus);
  const [folds] = useState(() => new Set<string>());
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { stuck, stick, release } = useStickToEnd(scroller, focused < 0);
  useImperativeHandle(ref, () => ({ showLatest: stick }), [stick]);
  useEffect(() => {
    if (focused < 0) return;
    release();
    list.current?.scrollToIndex(focused, { align: 'center' });
  }, [focused, release]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="log"
        aria-live="off"
        aria-label={t('transcript')}
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <div className="mx-auto max-w-3xl px-4 pb-4">
          <OpenFolds value={folds}>
            <Virtualizer ref={list} scrollRef={scroller} data={messages} bufferSize={400}>
              {(message, position) => (
                <div
                  key={message.id}
                  className={clsx(
                    position === 0 && 'pt-3',
                    position === focused && '-mx-2 rounded-lg bg-accent-soft px-2',
                  )}
                >
                  <ShownSession value={transcript.session}>
                    <MessageView message={message} Actions={Actions} />
                  </ShownSession>
                </div>
              )}
            </Virtualizer>
            <Live transcript={transcript} />
          </OpenFolds>
          {children}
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
