import { clsx } from 'clsx';
import type { ReactNode, Ref } from 'react';
import type { Message, Transcript as Stored } from '#shared/session.ts';
import { ShownSession } from './contexts.ts';
import { Live } from './Live.tsx';
import { Log, type LogHandle } from './Log.tsx';
import { MessageView, type MessageViewProps } from './MessageView.tsx';
import { t } from './strings.ts';

interface TranscriptProps extends Pick<MessageViewProps, 'Actions'> {
  transcript: Stored;
  /** The id of a message to show and mark, in place of the end. Each new object shows it again. */
  focus?: { message: number | null };
  /** What follows a message. */
  After?: (props: { message: Message }) => ReactNode;
  /** Shown after the last message. */
  children?: ReactNode;
  ref?: Ref<LogHandle>;
}

/** A session's messages, of which only those in view are rendered. It fills a flex column; key it by session. */
export function Transcript({ transcript, focus, Actions, After, children, ref }: TranscriptProps): ReactNode {
  const { messages } = transcript;
  const focused = focus ? messages.findIndex(({ id }) => id === focus.message) : -1;
  return (
    <Log
      ref={ref}
      label={t('transcript')}
      className="max-w-3xl px-4 pb-4"
      rows={messages}
      focused={focused}
      focusedBy={focus}
      render={(message, position) => (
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
          {After && <After message={message} />}
        </div>
      )}
    >
      <Live transcript={transcript} />
      {children}
    </Log>
  );
}
