import { clsx } from 'clsx';
import { FoldVertical, Info, Lightbulb } from 'lucide-react';
import { Fragment, memo, type ReactNode } from 'react';
import { answerTo } from '#shared/calls.ts';
import { gistOf } from '#shared/gist.ts';
import { ownChoice } from '#shared/inbox.ts';
import { guestWords } from '#shared/mentions.ts';
import type { Draft, Message, ToolCall, UserContent, UserMessage } from '#shared/session.ts';
import { say } from '../i18n.ts';
import { useTitles } from '../task-titles.ts';
import { Agent, nameOf } from '../team/Agent.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { formatTime } from '../ui/format.ts';
import { CallView } from './CallView.tsx';
import { Fold } from './Fold.tsx';
import { Images } from './Images.tsx';
import { Markdown } from './Markdown.tsx';
import { t } from './strings.ts';

/** What the person said. It is shown as typed. */
export function Bubble({ content, pending }: { content: UserContent; pending?: boolean }): ReactNode {
  return (
    <div className="ml-auto flex w-fit max-w-[85%] flex-col items-end gap-1.5">
      <Images images={content.images} />
      <div
        tabIndex={0}
        className={clsx(
          'max-h-[60vh] overflow-y-auto rounded-xl px-3 py-2 wrap-anywhere whitespace-pre-wrap empty:hidden',
          pending ? 'border border-dashed' : 'bg-hover',
        )}
      >
        {content.text}
      </div>
    </div>
  );
}

function Answer({ call }: { call: ToolCall }): ReactNode {
  const answer = answerTo(call);
  const text = answer?.isForm ? answer.text.replaceAll(/.+/g, (line) => say(ownChoice(line))) : answer?.text;
  return (
    text && (
      <div className="py-1">
        <Bubble content={{ text, origin: 'person' }} />
      </div>
    )
  );
}

function Notice({ message: { id, text, compaction } }: { message: UserMessage }): ReactNode {
  // A brief gives its task's id before the title.
  const gist = useTitles(gistOf(text).replaceAll(/\bt_[\da-f]{8}: /g, '· '));
  const line = compaction ? (
    <span className="truncate">{t('compacted')}</span>
  ) : (
    <>
      {t('fromTroupe')} <span className="truncate text-ink">{gist}</span>
    </>
  );
  return (
    <Fold id={`${id}`} icon={compaction ? FoldVertical : Info} line={line}>
      <Markdown text={text} />
    </Fold>
  );
}

/** An agent's words, under its folded reasoning. Without an `id` they are still streaming. */
export function Words({ id, text, reasoning }: Draft & { id?: number }): ReactNode {
  const streaming = id === undefined;
  return (
    <>
      {reasoning.trim() && (
        <Fold id={`${id}.reasoning`} icon={Lightbulb} line={t(streaming && !text ? 'thinking' : 'reasoning')}>
          <div className="text-dim">
            <Markdown text={reasoning} streaming={streaming} />
          </div>
        </Fold>
      )}
      {text.trim() && (
        <div className="px-1 py-1.5">
          <Markdown text={text} streaming={streaming} />
        </div>
      )}
    </>
  );
}

/** The answer of another agent, whom the person mentioned. */
export function GuestAnswer({ content }: { content: UserContent }): ReactNode {
  const { profile = null, error, stopped } = content.guest ?? {};
  const words = guestWords(content);
  return (
    <section aria-label={nameOf(profile)} className="my-2 border-l-2 pl-3">
      <div className="flex items-center justify-between px-1 text-sm font-medium">
        <Agent name={profile} />
        {!error && words && <CopyButton text={words} />}
      </div>
      {error ? (
        <p role="alert" className="px-1 py-1.5 wrap-anywhere text-danger">
          {say(error)}
        </p>
      ) : (
        words && (
          <div className="px-1 py-1.5">
            <Markdown text={words} />
          </div>
        )
      )}
      {stopped && <p className="px-1 text-xs text-attention">{t('stoppedReply')}</p>}
    </section>
  );
}

export interface MessageViewProps {
  message: Message;
  /** More buttons beside Copy. */
  Actions?: (props: { message: Message }) => ReactNode;
}

function Footer({ message, Actions }: MessageViewProps): ReactNode {
  return (
    <div
      className={clsx(
        'flex items-center text-xs text-dim opacity-0 group-hover/message:opacity-100 focus-within:opacity-100',
        message.role === 'user' ? 'flex-row-reverse' : '-ml-0.5',
      )}
    >
      <CopyButton text={message.text} />
      {Actions && <Actions message={message} />}
      <time className="px-1.5">{formatTime(message.createdAt)}</time>
    </div>
  );
}

export const MessageView = memo(({ message, Actions }: MessageViewProps): ReactNode => {
  if (message.role === 'user' && message.guest) return <GuestAnswer content={message} />;
  if (message.role === 'user' && message.origin === 'runtime') return <Notice message={message} />;
  const calls = message.role === 'assistant' ? message.calls : [];
  const next = calls.find(({ state }) => state !== 'finished');
  return (
    <div data-message={message.role} className={clsx('group/message', message.role === 'user' && 'pt-2')}>
      {message.role === 'user' ? (
        <Bubble content={message} />
      ) : (
        <Words id={message.id} text={message.text} reasoning={message.reasoning} />
      )}
      {message.role === 'assistant' && message.cutOff && (
        <p className="px-1 text-xs text-attention">{t('cutOff')}</p>
      )}
      {message.role === 'assistant' && message.stopped && (
        <p className="px-1 text-xs text-attention">{t('stoppedReply')}</p>
      )}
      {message.role === 'assistant' && message.leftOut && (
        <p className="text-xs wrap-anywhere text-attention">
          {t('leftOut', { tools: message.leftOut.join(', ') })}
        </p>
      )}
      {calls.map((call, position) => (
        <Fragment key={position}>
          <CallView id={`${message.id}.${position}`} call={call} isNext={call === next} />
          <Answer call={call} />
        </Fragment>
      ))}
      {calls.length === 0 && <Footer message={message} Actions={Actions} />}
    </div>
  );
});
