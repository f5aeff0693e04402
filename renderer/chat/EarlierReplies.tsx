import { History, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { gistOf } from '#shared/gist.ts';
import type { Message, Transcript } from '#shared/session.ts';
import { perform } from '../host.ts';
import { Fold } from '../transcript/Fold.tsx';
import { Markdown } from '../transcript/Markdown.tsx';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { addressOf } from './actions.ts';
import { t } from './strings.ts';

/** The replies to a message that were tried again. `chat` is null while it cannot be revised. */
export function EarlierReplies({ message, chat }: { message: Message; chat: Transcript | null }): ReactNode {
  const { id, replaced } = message;
  if (!replaced) return null;
  const hasMovedOn = chat?.messages.some((it) => it.id > id && it.role === 'user' && it.origin === 'person');
  return replaced.map(({ text }, position) => (
    <Fold
      key={`${position} ${text}`}
      id={`${id}.replaced ${text}`}
      icon={History}
      line={
        <>
          {t('earlierReply')} <span className="truncate">{gistOf(text)}</span>
        </>
      }
    >
      <div className="border-l-2 pl-3 text-base text-dim">
        <Markdown text={text} />
      </div>
      <div className="flex items-center gap-1">
        {chat && !hasMovedOn && (
          <Button
            icon={Undo2}
            onClick={() => perform('chat.useReply', { ...addressOf(chat.session), message: id, position })}
          >
            {t('useReply')}
          </Button>
        )}
        <CopyButton text={text} />
      </div>
    </Fold>
  ));
}
